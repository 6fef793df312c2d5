#include "lib/core/table.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(DcTable) table =
        dc_table_open_text("t", (const char *)data, size, (const char *[]){"a", NULL}, &error);
    int status = table ? 1 : -1;
    while (status > 0 && (status = dc_table_next(table, &error)) > 0) {
        for (int column = -1; column < MIN(dc_table_column_count(table), 8); column++) {
            g_assert_true(g_utf8_validate(dc_table_text(table, column), -1, NULL));
            dc_table_number(table, column, &(double){0}, NULL);
            dc_table_integer(table, column, &(gint64){0}, NULL);
            dc_table_flag(table, column, &(bool){0}, NULL);
        }
    }
    g_assert_true((status < 0) == (error != NULL));
    return 0;
}
