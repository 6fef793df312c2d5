/* A folder of turntable frames or views: their names, its tables, and WordNet's files. */
#include "dataset-tools/objects/hierarchy.h"
#include "dataset-tools/objects/recognize/protocol.h"
#include "dataset-tools/objects/turntable/sequence.h"
#include "tests/fuzz/target.h"
#include "tests/support/bundle.h"

static void expect_one_of(bool succeeded, GError **error)
{
    g_assert_true(succeeded == !*error);
    g_clear_error(error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *folder = dc_bundle_unpack(data, size);
    g_autofree char *listed = g_build_filename(folder, "testinstance_ids.txt", NULL);
    g_setenv("WNSEARCHDIR", folder, true);
    GError *error = NULL;
    g_autoptr(GPtrArray) sequences = dc_sequences_open(folder, 0, 0, &error);
    expect_one_of(sequences, &error);
    g_autoptr(GPtrArray) trials = dc_trials_file_read(listed, &error);
    expect_one_of(trials, &error);
    g_autoptr(DcObjectSet) set = dc_object_set_open(folder, &error);
    expect_one_of(set, &error);
    if (!set)
        return 0;
    double degrees;
    for (int i = 0; i < set->count; i++)
        expect_one_of(dc_view_load_pose(&set->views[i], &degrees, &error), &error);
    g_autoptr(DcHierarchy) hierarchy =
        dc_hierarchy_new(set->categories.names, set->categories.count, NULL, folder, &error);
    expect_one_of(hierarchy, &error);
    const char *const levels[] = {"1", "artifact"};
    for (size_t i = 0; hierarchy && i < G_N_ELEMENTS(levels); i++) {
        g_auto(GStrv) groups = dc_hierarchy_groups(hierarchy, levels[i], &error);
        expect_one_of(groups, &error);
    }
    return 0;
}
