/* From a file of votes to merged boxes, by both methods. Those that are kept must be sound. */
#include "dataset-tools/votes/votes.h"
#include "tests/fuzz/target.h"
#include "tests/support/bundle.h"

#include <math.h>

static DcDataset *open_quietly(const char *path, DcOpenOptions options, GError **error)
{
    options.quiet = true;
    return dc_dataset_open(path, &options, error);
}

static void merge(const DcVotes *votes, const DcCrowdModel *model)
{
    g_autoptr(GPtrArray) all = dc_consensus_merge_all(votes->hits, votes->count, model);
    for (guint h = 0; h < all->len; h++) {
        const DcMerged *merged = all->pdata[h];
        json_decref(dc_explain_boxes(&votes->hits[h], merged, model, dc_votes_names(votes)));
        for (const DcMergedBox *kept = merged->boxes; kept < merged->boxes + merged->kept; kept++) {
            g_assert_true(kept->box.x_min <= kept->box.x_max && kept->box.y_min <= kept->box.y_max);
            g_assert_true(isfinite(dc_box_area(kept->box)) && kept->confidence >= 0 && kept->confidence <= 1);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The bundle's files are a/votes.csv, a/more.csv and a/gold.csv. */
    g_autofree char *folder = dc_bundle_unpack(data, size);
    g_autofree char *first = g_build_filename(folder, "votes.csv", NULL);
    g_autofree char *second = g_build_filename(folder, "more.csv", NULL);
    g_autofree char *gold = g_build_filename(folder, "gold.csv", NULL);
    g_autoptr(GError) error = NULL;
    char *paths[] = {first, g_file_test(second, G_FILE_TEST_EXISTS) ? second : NULL, NULL};
    g_autoptr(DcVotes) votes = dc_votes_open(paths, open_quietly, &error);
    g_assert_true(!votes != !error);
    if (!votes)
        return 0;
    dc_votes_add_gold(votes, gold, open_quietly, false, NULL);
    g_autoptr(DcCrowdModel) model = dc_crowd_model_fit(votes->hits, votes->count);
    merge(votes, NULL);
    merge(votes, model);
    return 0;
}
