#include "dataset-tools/check/check.h"

#include "dataset-tools/split/groups.h"
#include "dataset-tools/split/split.h"

static void check_coverage(const DcDataset *dataset, const DcSplit *split, DcFindings *findings)
{
    size_t listed = 0;
    for (DcPart part = 0; part < DC_PART_COUNT; part++)
        listed += split->parts[part]->len;
    if (dc_split_is_numbered(split->name) && listed < (size_t)dataset->image_count)
        dc_findings_add(findings, DC_FINDING_OUTSIDE_SPLIT, "split %s lists %zu of %d images", split->name,
                        listed, dataset->image_count);
}

static void check_splits(const DcDataset *dataset, DcCheckDepth depth, DcFindings *findings)
{
    bool compare = depth == DC_CHECK_PIXELS && dataset->split_count && !findings->counts[DC_FINDING_BAD_FILE];
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) duplicates = compare ? dc_find_near_duplicates(dataset, &error) : NULL;
    if (error)
        dc_findings_add(findings, DC_FINDING_BAD_FILE, "%s", error->message);
    for (int i = 0; i < dataset->split_count; i++) {
        g_autoptr(GPtrArray) leaks = dc_split_find_leaks(dataset, &dataset->splits[i], duplicates);
        for (guint leak = 0; leak < leaks->len; leak++)
            dc_findings_add(findings, DC_FINDING_LEAK, "%s", (const char *)leaks->pdata[leak]);
        check_coverage(dataset, &dataset->splits[i], findings);
    }
}

/* Only where others have one: a dataset may record no scenes at all. */
static void check_scenes(const DcDataset *dataset, DcFindings *findings)
{
    bool any = false;
    for (int i = 0; i < dataset->image_count; i++)
        any |= dataset->images[i].scene != NULL;
    for (int i = 0; any && i < dataset->image_count; i++)
        if (!dataset->images[i].scene)
            dc_findings_add(findings, DC_FINDING_NO_SCENE, "%s", dataset->images[i].id);
}

DcFindings *dc_check(DcDataset *dataset, DcCheckDepth depth)
{
    DcFindings *findings = g_new0(DcFindings, 1);
    dc_check_files(dataset, depth, findings);
    dc_check_labels(dataset, findings);
    check_scenes(dataset, findings);
    check_splits(dataset, depth, findings);
    return findings;
}
