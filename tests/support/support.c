#include "tests/support/support.h"

#include "lib/core/file.h"

char *dc_test_data(const char *relative)
{
    const char *folder = g_getenv("DEPTHCROWD_DATA") ? g_getenv("DEPTHCROWD_DATA") : "../shared/data";
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_build_filename(folder, relative, NULL);
    if (g_strcmp0(g_getenv("CI"), "true") == 0)
        g_test_fail_printf("no real data in %s", folder);
    else
        g_test_skip("no real data");
    return NULL;
}

static char *scratch_folder;

static void remove_scratch_folder(void)
{
    dc_path_remove(scratch_folder, NULL);
}

char *dc_test_scratch(const char *name)
{
    if (!scratch_folder) {
        scratch_folder = g_dir_make_tmp("depthcrowd-test-XXXXXX", NULL);
        g_assert_nonnull(scratch_folder);
        atexit(remove_scratch_folder);
    }
    return g_build_filename(scratch_folder, name, NULL);
}
