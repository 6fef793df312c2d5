/* Reading CSV. libcsv splits fields; it is fed a line at a time, so that errors can name their line. */
#include "lib/core/table.h"

#include "lib/core/lines.h"

#include <csv.h>
#include <math.h>
#include <stdint.h>

enum { MAX_LINES_ABOVE_HEADER = 100 };
static const char separators[] = ",;\t|";

struct DcTable {
    char *name;
    DcLines *lines;
    struct csv_parser parser;
    char separator;
    GPtrArray *header;
    bool has_decimal_commas;

    size_t line;
    GString *fields; /* the row's, each ended by a NUL */
    guint32 starts[DC_TABLE_MAX_COLUMNS + 2];
    int count;
    bool row_ended;
};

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

static void reset_parser(DcTable *table, char separator)
{
    csv_free(&table->parser);
    csv_init(&table->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&table->parser, (unsigned char)separator);
    csv_set_blk_size(&table->parser, 1 << 16);
    table->separator = separator;
    start_row(table);
}

static bool feed(DcTable *table, const char *text, size_t length)
{
    return csv_parse(&table->parser, text, length, take_field, end_row, table) == length;
}

static const char *field(const DcTable *table, int column)
{
    return column >= 0 && column < table->count ? table->fields->str + table->starts[column] : "";
}

static size_t field_length(const DcTable *table, int column)
{
    return column >= 0 && column < table->count ? table->starts[column + 1] - table->starts[column] - 1 : 0;
}

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return false;
        if (!*a)
            return true;
    }
}

/* Counts the required names that the row lacks, and lists them in `missing`. */
static int list_missing(const DcTable *table, const char *const *required, GString *missing)
{
    int count = 0;
    g_string_truncate(missing, 0);
    for (; *required; required++) {
        int column = 0;
        while (column < table->count && !same_name(field(table, column), *required))
            column++;
        if (column == table->count)
            g_string_append_printf(missing, "%s%s", count++ ? ", " : "", *required);
    }
    return count;
}

static bool take_header(DcTable *table, GError **error)
{
    if (table->count > DC_TABLE_MAX_COLUMNS)
        return dc_table_fail(table, error, "has more than the limit of %d columns", DC_TABLE_MAX_COLUMNS);
    while (!*field(table, table->count - 1))
        table->count--;
    for (int column = 0; column < table->count; column++) {
        g_autofree char *name = g_strstrip(g_strdup(dc_table_text(table, column)));
        if (*name && dc_table_column(table, name) >= 0)
            return dc_table_fail(table, error, "two columns are named \"%s\"; rename or remove one", name);
        g_ptr_array_add(table->header, g_steal_pointer(&name));
    }
    return true;
}

static bool find_header(DcTable *table, const char *const *required, GError **error)
{
    g_autoptr(GString) missing = g_string_new("");
    g_autofree char *fewest_missing = NULL;
    int fewest = G_MAXINT, status = 0;
    DcLine line;
    while ((status = dc_lines_next(table->lines, &line, error)) > 0 &&
           line.number <= MAX_LINES_ABOVE_HEADER) {
        for (const char *separator = separators; *separator; separator++) {
            reset_parser(table, *separator);
            if (!feed(table, line.text, line.length) || !feed(table, "\n", 1) || !table->row_ended)
                continue;
            int count = list_missing(table, required, missing);
            if (count < fewest) {
                fewest = count;
                table->line = line.number;
                g_free(fewest_missing);
                fewest_missing = g_strdup(missing->str);
            }
            if (count == 0)
                return take_header(table, error);
        }
    }
    if (status < 0)
        return false;
    g_autofree char *all = g_strjoinv(",", (char **)required);
    if (!fewest_missing)
        return dc_fail(error, DC_ERROR_FORMAT, "%s: has no header; start it with the row %s", table->name,
                       all);
    return dc_table_fail(table, error, "missing column %s; the header row needs %s", fewest_missing, all);
}

static DcTable *table_new(const char *name, DcLines *lines, const char *const *required, GError **error)
{
    g_autoptr(DcTable) table = g_new0(DcTable, 1);
    table->name = g_strdup(name);
    table->lines = lines;
    table->header = g_ptr_array_new_with_free_func(g_free);
    table->fields = g_string_new("");
    return find_header(table, required, error) ? g_steal_pointer(&table) : NULL;
}

DcTable *dc_table_open(const char *path, const char *const *required, GError **error)
{
    DcLines *lines = dc_lines_open(path, error);
    return lines ? table_new(path, lines, required, error) : NULL;
}

DcTable *dc_table_open_text(const char *name, const char *text, size_t length, const char *const *required,
                            GError **error)
{
    return table_new(name, dc_lines_open_text(name, text, length), required, error);
}

void dc_table_free(DcTable *table)
{
    if (!table)
        return;
    csv_free(&table->parser);
    dc_lines_free(table->lines);
    g_ptr_array_unref(table->header);
    g_string_free(table->fields, true);
    g_free(table->name);
    g_free(table);
}

int dc_table_column_count(const DcTable *table)
{
    return (int)table->header->len;
}

const char *dc_table_column_name(const DcTable *table, int column)
{
    return column >= 0 ? table->header->pdata[column] : "a missing column";
}

int dc_table_column(const DcTable *table, const char *name)
{
    for (guint column = 0; column < table->header->len; column++)
        if (same_name(table->header->pdata[column], name))
            return (int)column;
    return -1;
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

static int read_row(DcTable *table, GError **error)
{
    start_row(table);
    size_t bytes = 0;
    for (bool first = true; !table->row_ended; first = false) {
        DcLine line;
        int status = dc_lines_next(table->lines, &line, error);
        if (status < 0 || (status == 0 && first))
            return status;
        if (status == 0 || (bytes += line.length + 1) > DC_TABLE_MAX_ROW_BYTES) {
            dc_table_fail(table, error, "a quote is opened and not closed within the file or %d MiB",
                          DC_TABLE_MAX_ROW_BYTES >> 20);
            return -1;
        }
        if (first)
            table->line = line.number;
        if (first && split_plain(table, &line))
            break;
        if (!feed(table, line.text, line.length + line.ending) || (!line.ending && !feed(table, "\n", 1))) {
            dc_table_fail(table, error, "stray quote; put the field in quotes and double each quote in it");
            return -1;
        }
    }
    return 1;
}

/* Files joined end to end repeat it. */
static bool is_header_again(const DcTable *table)
{
    if (*field(table, 0) != *(const char *)table->header->pdata[0])
        return false;
    for (guint column = 0; column < table->header->len; column++)
        if (strcmp(field(table, (int)column), table->header->pdata[column]) != 0)
            return false;
    return table->header->len > 1;
}

int dc_table_next(DcTable *table, GError **error)
{
    for (;;) {
        int status = read_row(table, error);
        if (status <= 0)
            return status;
        while (table->count > 0 && field_length(table, table->count - 1) == 0)
            table->count--;
        if (table->count > dc_table_column_count(table)) {
            dc_table_fail(table, error,
                          "has %d fields, but the header has %u; put quotes round any with '%c'",
                          table->count, table->header->len, table->separator);
            return -1;
        }
        if (table->count > 0 && !is_header_again(table))
            return 1;
    }
}

size_t dc_table_line(const DcTable *table)
{
    return table->line;
}

const char *dc_table_text(const DcTable *table, int column)
{
    const char *text = field(table, column);
    return text + (*text == '\'' && dc_table_is_formula(text));
}

/* Whether `mark` could be grouping thousands, as in 1,234. */
static bool looks_grouped(const char *text, char mark)
{
    text += *text == '-';
    size_t whole = strspn(text, "0123456789");
    return whole >= 1 && whole <= 3 && *text != '0' && text[whole] == mark && strlen(text + whole) == 4;
}

static bool fail_ambiguous(const DcTable *table, int column, GError **error)
{
    return dc_table_fail(table, error,
                         "%s \"%s\" could have a decimal or a thousands mark; save numbers with a decimal "
                         "point and no grouping",
                         dc_table_column_name(table, column), field(table, column));
}

static bool parse_with_comma(DcTable *table, int column, double *value, GError **error)
{
    const char *text = field(table, column), *comma = strrchr(text, ','), *point = strrchr(text, '.');
    const char *name = dc_table_column_name(table, column);
    if (!*text)
        return dc_table_fail(table, error, "%s is empty; it needs a number", name);
    if (looks_grouped(text, ',') && table->separator != ';' && !table->has_decimal_commas)
        return fail_ambiguous(table, column, error);
    bool comma_is_decimal = comma && (!point || comma > point);
    g_autoptr(GString) plain = g_string_new(text);
    if (comma && point && ABS(comma - point) == 4)
        g_string_replace(plain, comma_is_decimal ? "." : ",", "", 0);
    g_strdelimit(plain->str, ",", '.');
    if (!dc_number_parse(plain->str, plain->len, value))
        return dc_table_fail(table, error, "%s \"%.40s\" is not a number", name, text);
    table->has_decimal_commas |= comma_is_decimal;
    return true;
}

bool dc_table_number(DcTable *table, int column, double *value, GError **error)
{
    const char *text = field(table, column);
    if (!dc_number_parse(text, field_length(table, column), value))
        return parse_with_comma(table, column, value, error);
    return !table->has_decimal_commas || !looks_grouped(text, '.') || fail_ambiguous(table, column, error);
}

bool dc_table_integer(DcTable *table, int column, gint64 *value, GError **error)
{
    if (g_ascii_string_to_signed(field(table, column), 10, G_MININT64, G_MAXINT64, value, NULL))
        return true;
    double number = 0;
    if (!dc_table_number(table, column, &number, error))
        return false;
    if (number != floor(number) || fabs(number) > 0x1p53)
        return dc_table_fail(table, error, "%s \"%.40s\" is not a whole number",
                             dc_table_column_name(table, column), field(table, column));
    *value = (gint64)number;
    return true;
}

bool dc_table_flag(DcTable *table, int column, bool *value, GError **error)
{
    const char *text = field(table, column);
    return dc_flag_parse(text, value) || dc_table_fail(table, error, "%s \"%.40s\" should be 0 or 1",
                                                       dc_table_column_name(table, column), text);
}

bool dc_table_fail(const DcTable *table, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A quoted field may have been cut inside a character. */
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    return dc_fail(error, DC_ERROR_FORMAT, "%s:%zu: %s", table->name, table->line, valid);
}
