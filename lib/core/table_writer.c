/* Writing CSV. */
#include "lib/core/table.h"

#include <csv.h>
#include <math.h>

bool dc_table_is_formula(const char *text)
{
    while (*text == '\'')
        text++;
    return *text && strchr("=+-@\t\r", *text);
}

static void start_field(DcTableWriter *writer)
{
    if (writer->in_row)
        putc_unlocked(',', writer->stream);
    writer->in_row = true;
}

void dc_table_put_text(DcTableWriter *writer, const char *text)
{
    start_field(writer);
    size_t length = strlen(text);
    double number = 0;
    g_autofree char *guarded = NULL;
    if (dc_table_is_formula(text) && !dc_number_parse(text, length, &number)) {
        text = guarded = g_strconcat("'", text, NULL);
        length++;
    }
    /* Other separators are quoted too: a spreadsheet in another locale splits at them. */
    if (length && (text[strcspn(text, ",;\t\"\r\n")] || text[0] == ' ' || text[length - 1] == ' '))
        csv_fwrite(writer->stream, text, length);
    else
        fwrite_unlocked(text, 1, length, writer->stream);
}

void dc_table_put_number(DcTableWriter *writer, double value, int decimals)
{
    start_field(writer);
    char buffer[DC_NUMBER_SIZE];
    if (!isnan(value))
        fputs_unlocked(dc_number_format(buffer, value, decimals), writer->stream);
}

void dc_table_put_integer(DcTableWriter *writer, gint64 value)
{
    start_field(writer);
    fprintf(writer->stream, "%" G_GINT64_FORMAT, value);
}

void dc_table_end_row(DcTableWriter *writer)
{
    putc_unlocked('\n', writer->stream);
    writer->in_row = false;
}

void dc_table_put_row(DcTableWriter *writer, const char *const *fields)
{
    for (; *fields; fields++)
        dc_table_put_text(writer, *fields);
    dc_table_end_row(writer);
}
