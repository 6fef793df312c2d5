/* CSV files, read as people save them and written so that spreadsheets run nothing.
 *
 * The reader accepts a byte-order mark, any line ending, comma, semicolon, tab or bar between fields,
 * empty rows, titles above the header, and headers in any letter case with spaces or hyphens for
 * underscores. It streams: memory follows the longest row. */
#pragma once
#include "lib/core/file.h"
#include "lib/core/number.h"

enum { DC_TABLE_MAX_ROW_BYTES = 16 << 20, DC_TABLE_MAX_COLUMNS = 4096 };

typedef struct DcTable DcTable;

/* The header is the first row that has all the `required` names, a NULL-ended list of one or more.
 * Here and in dc_table_column, a name may list its spellings, best first: "score|confidence". */
DcTable *dc_table_open(const char *path, const char *const *required, GError **error);
/* The same for text in memory, which must outlive the table; `name` stands in messages. */
DcTable *dc_table_open_text(const char *name, const char *text, size_t length, const char *const *required,
                            GError **error);
void dc_table_free(DcTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcTable, dc_table_free)

int dc_table_column_count(const DcTable *table);
/* As the file spells it. */
const char *dc_table_column_name(const DcTable *table, int column);
/* -1 if there is none. */
int dc_table_column(const DcTable *table, const char *name);

/* Moves to the next row: 1, or 0 at the end, or -1 with `error` set. */
int dc_table_next(DcTable *table, GError **error);
/* The line on which the row starts, from 1. */
size_t dc_table_line(const DcTable *table);

/* Valid UTF-8 until the next row. Empty for column -1 and past the end of a short row. */
const char *dc_table_text(const DcTable *table, int column);
/* A finite number, with a decimal point or comma. An empty field is an error. */
bool dc_table_number(DcTable *table, int column, double *value, GError **error);
bool dc_table_integer(DcTable *table, int column, gint64 *value, GError **error);
/* 1/0, true/false or yes/no; empty is false. */
bool dc_table_flag(DcTable *table, int column, bool *value, GError **error);

/* Sets a format error that starts with the file and the row's line, and returns false. */
bool dc_table_fail(const DcTable *table, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Start with `DcTableWriter writer = {.stream = dc_output_stream(output)}`. */
typedef struct {
    FILE *stream;
    bool in_row;
} DcTableWriter;

/* Whether a spreadsheet would run `text`, once any leading apostrophes are gone. */
bool dc_table_is_formula(const char *text);

/* Text that a spreadsheet would run as a formula gets a leading apostrophe, which the reader drops. */
void dc_table_put_text(DcTableWriter *writer, const char *text);
/* At most `decimals` places, without trailing zeros; DC_EXACT keeps every digit; NAN is an empty field. */
void dc_table_put_number(DcTableWriter *writer, double value, int decimals);
void dc_table_put_integer(DcTableWriter *writer, gint64 value);
void dc_table_end_row(DcTableWriter *writer);
/* A whole row from a NULL-ended list, such as the header. */
void dc_table_put_row(DcTableWriter *writer, const char *const *fields);
