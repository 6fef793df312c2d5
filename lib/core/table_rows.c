/* Splitting rows into fields. libcsv is fed a line at a time, so that errors can name their line. */
#include "lib/core/table_state.h"

#include <stdint.h>

static void take_field(void *text, size_t length, void *data)
{
    DcTable *table = data;
    if (table->count > DC_TABLE_MAX_COLUMNS)
        return;
    size_t start = table->starts[table->count];
    if (start + length + 1 > table->fields->len)
        g_string_set_size(table->fields, start + length + 1);
    if (length)
        memcpy(table->fields->str + start, text, length);
    table->fields->str[start + length] = '\0';
    table->starts[++table->count] = (guint32)(start + length + 1);
}

static void end_row(int ending, void *data)
{
    ((DcTable *)data)->row_ended = true;
}

static void start_row(DcTable *table)
{
    table->count = 0;
    table->row_ended = false;
}

static bool feed(DcTable *table, const char *text, size_t length)
{
    return csv_parse(&table->parser, text, length, take_field, end_row, table) == length;
}

bool dc_table_try_line(DcTable *table, const DcLine *line, char separator)
{
    csv_free(&table->parser);
    csv_init(&table->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&table->parser, (unsigned char)separator);
    csv_set_blk_size(&table->parser, 1 << 16);
    table->separator = separator;
    start_row(table);
    return feed(table, line->text, line->length) && feed(table, "\n", 1) && table->row_ended;
}

/* The top bit of each byte of `word` that equals `byte`. */
static uint64_t bytes_equal(uint64_t word, unsigned char byte)
{
    const uint64_t ones = 0x0101010101010101U, low = 0x7f * ones;
    word ^= byte * ones;
    return ~(((word & low) + low) | word | low);
}

/* Splits a line with no quotes and no blanks to trim, as libcsv would but eight bytes at a time. */
static bool split_plain(DcTable *table, const DcLine *line)
{
    if (line->length == 0 || line->length > DC_TABLE_MAX_COLUMNS)
        return false;
    if (line->length + sizeof(uint64_t) > table->fields->len)
        g_string_set_size(table->fields, line->length + sizeof(uint64_t));
    char *text = memcpy(table->fields->str, line->text, line->length);
    memset(text + line->length, 0, sizeof(uint64_t));

    int count = 0;
    uint64_t blanks = 0;
    for (guint32 at = 0; at < line->length; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, text + at, sizeof word);
        word = GUINT64_FROM_LE(word);
        if (bytes_equal(word, '"'))
            return false;
        blanks |= bytes_equal(word, ' ') | bytes_equal(word, '\t');
        for (uint64_t ends = bytes_equal(word, table->separator); ends; ends &= ends - 1) {
            guint32 end = at + __builtin_ctzll(ends) / 8;
            text[end] = '\0';
            table->starts[++count] = end + 1;
        }
    }
    table->starts[++count] = (guint32)line->length + 1;
    for (int i = 0; blanks && i < count; i++) {
        const char *first = text + table->starts[i], *last = text + table->starts[i + 1] - 1;
        if (first < last && (g_ascii_isspace(*first) || g_ascii_isspace(last[-1])))
            return false;
    }
    table->count = count;
    return true;
}

int dc_table_split_row(DcTable *table, GError **error)
{
    start_row(table);
    size_t bytes = 0;
    for (bool first = true; !table->row_ended; first = false) {
        DcLine line;
        int status = dc_lines_next(table->lines, &line, error);
        if (status < 0 || (status == 0 && first))
            return status;
        if (first)
            table->line = line.number;
        if (first && line.length >= DC_TABLE_MAX_ROW_BYTES) {
            dc_table_fail(table, error, "the row is longer than the limit of %d MiB",
                          DC_TABLE_MAX_ROW_BYTES >> 20);
            return -1;
        }
        if (status == 0 || (bytes += line.length + 1) > DC_TABLE_MAX_ROW_BYTES) {
            dc_table_fail(table, error, "a quote is opened and not closed within the file or %d MiB",
                          DC_TABLE_MAX_ROW_BYTES >> 20);
            return -1;
        }
        if (first && split_plain(table, &line))
            break;
        if (!feed(table, line.text, line.length + line.ending) || (!line.ending && !feed(table, "\n", 1))) {
            dc_table_fail(table, error, "stray quote; put the field in quotes and double each quote in it");
            return -1;
        }
    }
    return 1;
}
