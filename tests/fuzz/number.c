/* Our numbers must be the C library's, and come back from text unchanged. */
#include "lib/core/number.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    double value, again;
    if (!dc_number_parse((const char *)data, size, &value))
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size);
    g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
    char written[DC_NUMBER_SIZE];
    dc_number_format(written, value, DC_EXACT);
    g_assert_true(dc_number_parse(written, strlen(written), &again));
    g_assert_cmpfloat(again, ==, value);
    return 0;
}
