#include "dataset-tools/release/diff.h"

#include "dataset-tools/cli/reading.h"
#include "dataset-tools/objects/views.h"
#include "dataset-tools/release/package.h"
#include "dataset-tools/release/sums.h"

enum { USUAL_LINES = 50 };

static gboolean list_all;

typedef struct {
    DcRelease *release;
    DcDataset *dataset;
    GHashTable *sums;
} Operand;

static void operand_clear(Operand *operand)
{
    dc_dataset_free(operand->dataset);
    dc_release_free(operand->release);
    g_clear_pointer(&operand->sums, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operand, operand_clear)

/* Two releases of scenes are compared by their lists of hashes; anything else by the pictures themselves. */
static bool operand_open(Operand *operand, const char *path, bool by_sums, GError **error)
{
    if (dc_looks_like_release(path) && !(operand->release = dc_release_open(path, by_sums, error)))
        return false;
    bool of_objects = operand->release
                          ? g_str_equal(dc_manifest_text(operand->release->manifest, "kind"), "objects")
                          : dc_is_object_set(path);
    if (of_objects && by_sums) {
        g_clear_pointer(&operand->release, dc_release_free);
        if (!(operand->release = dc_release_open(path, false, error)))
            return false;
    }
    const char *place = operand->release ? operand->release->folder : path;
    if (of_objects)
        return (operand->dataset = dc_diff_open_objects(place, error));
    if (!operand->release)
        return (operand->dataset = dc_reading_open(path, (DcOpenOptions){0}, error));
    return (operand->dataset = dc_dataset_open_folder(place, &(DcOpenOptions){.quiet = true}, error)) &&
           (!by_sums || (operand->sums = dc_sums_load(place, error)));
}

static bool run(const DcCall *call, GError **error)
{
    g_auto(Operand) old = {0}, new = {0};
    bool by_sums = dc_looks_like_release(call->operands[0]) && dc_looks_like_release(call->operands[1]);
    if (!operand_open(&old, call->operands[0], by_sums, error) ||
        !operand_open(&new, call->operands[1], by_sums, error))
        return false;
    if (g_str_equal(old.dataset->format, "objects") != g_str_equal(new.dataset->format, "objects"))
        return dc_fail(error, DC_ERROR_USAGE, "one is a set of objects and the other a dataset of scenes");
    g_autoptr(json_t) diff =
        dc_diff((DcVersion){old.dataset, old.sums}, (DcVersion){new.dataset, new.sums}, error);
    if (diff && call->json)
        dc_json_print(diff);
    else if (diff)
        dc_diff_print(diff, list_all ? SIZE_MAX : USUAL_LINES);
    return diff != NULL;
}

static const DcCommand diff = {
    .name = "diff",
    .rank = 72,
    .usage = "OLD NEW",
    .summary = "List the images and boxes that were added, changed and withdrawn",
    .details = "OLD and NEW are releases, or datasets of any format. A box that moved, or got\n"
               "another class or flag, counts as changed while it overlaps its old self by half.\n"
               "An image also changes with its files, columns and votes. In sets of turntable\n"
               "objects, the images are the views and the classes are the categories.",
    .examples = "depthcrowd diff releases/1.0 releases/1.1\ndepthcrowd diff releases/1.1 my-dataset --json",
    .min_operands = 2,
    .max_operands = 2,
    .options = (const GOptionEntry[]){{"all", 0, 0, G_OPTION_ARG_NONE, &list_all,
                                       "List every change, not 50 of each kind", NULL},
                                      DC_READING_OPTIONS,
                                      G_OPTION_ENTRY_NULL},
    .has_json = true,
    .has_threads = true,
    .run = run,
};
DC_COMMAND(diff)
