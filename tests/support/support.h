/* What unit tests share. */
#pragma once
#include "lib/core/error.h"

/* A path within the real data; free it with g_free. Without that data the running test is marked as
 * skipped (under CI=true, as failed) and the result is NULL. */
char *dc_test_data(const char *relative);

/* A path within a folder that is removed when the program ends; free it with g_free. */
char *dc_test_scratch(const char *name);

/* Asserts that `*error` is set and that its message holds `text`, then clears it. */
#define dc_assert_error_says(error, text) \
    G_STMT_START \
    { \
        g_assert_nonnull(*(error)); \
        if (!strstr((*(error))->message, text)) \
            g_assert_cmpstr((*(error))->message, ==, text); \
        g_clear_error(error); \
    } \
    G_STMT_END
