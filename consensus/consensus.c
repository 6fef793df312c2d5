#include "consensus/methods.h"
#include "consensus/pairs.h"
#include "lib/core/parallel.h"

/* One minus the mean overlap of a box with its partner from each other worker, 0 where there is none. */
static double disagreement(const DcGroups *groups)
{
    int boxes = groups->start[groups->count];
    if (boxes == 0 || groups->seats < 2)
        return 0;
    int64_t overlaps = 0;
    for (int i = 0; i < boxes; i++)
        overlaps += groups->overlaps[groups->members[i]];
    return 1 - (double)overlaps / DC_OVERLAP_WHOLE / boxes / (groups->seats - 1);
}

static DcMerged *arrange(const DcCrowdHit *hit, const DcGroups *groups, const DcMergedBox *boxes)
{
    DcMerged *merged = g_malloc(sizeof *merged + groups->count * sizeof *boxes + hit->count * sizeof(int));
    *merged = (DcMerged){
        .boxes = (DcMergedBox *)(merged + 1),
        .count = groups->count,
        .box_of_vote = (int *)((DcMergedBox *)(merged + 1) + groups->count),
        .workers = groups->seats,
        .disagreement = disagreement(groups),
    };
    memset(merged->box_of_vote, DC_CROWD_NOTHING, hit->count * sizeof(int));
    for (int g = 0; g < groups->count; g++)
        merged->kept += boxes[g].verdict == DC_VERDICT_AGREED;

    size_t next_kept = 0, next_dropped = merged->kept;
    for (int g = 0; g < groups->count; g++) {
        size_t place = boxes[g].verdict == DC_VERDICT_AGREED ? next_kept++ : next_dropped++;
        merged->boxes[place] = boxes[g];
        for (int i = groups->start[g]; i < groups->start[g + 1]; i++)
            merged->box_of_vote[groups->members[i]] = (int)place;
    }
    return merged;
}

DcMerged *dc_consensus_merge(const DcCrowdHit *hit, const DcCrowdModel *model)
{
    g_auto(DcGroups) groups;
    dc_groups_init(&groups, hit);
    dc_groups_join(&groups, hit, model ? DC_JOIN_ACROSS_CLASSES : DC_JOIN_WITHIN_CLASSES);
    dc_groups_sum_overlaps(&groups, hit);

    g_autofree DcMergedBox *boxes = g_new(DcMergedBox, groups.count);
    double doubt = 0;
    if (model)
        doubt = dc_learned_judge(hit, &groups, model, boxes);
    else
        dc_agreement_judge(hit, &groups, boxes);
    DcMerged *merged = arrange(hit, &groups, boxes);
    merged->doubt = doubt;
    return merged;
}

void dc_merged_free(DcMerged *merged)
{
    g_free(merged);
}

enum { HITS_PER_JOB = 256 };

typedef struct {
    const DcCrowdHit *hits;
    const DcCrowdModel *model;
    GPtrArray *merged;
} MergeAll;

static bool merge_some(size_t job, int worker G_GNUC_UNUSED, void *data, GError **error G_GNUC_UNUSED)
{
    MergeAll *all = data;
    for (size_t i = job * HITS_PER_JOB; i < MIN((job + 1) * HITS_PER_JOB, all->merged->len); i++)
        all->merged->pdata[i] = dc_consensus_merge(&all->hits[i], all->model);
    return true;
}

GPtrArray *dc_consensus_merge_all(const DcCrowdHit *hits, size_t count, const DcCrowdModel *model)
{
    MergeAll all = {hits, model, g_ptr_array_new_with_free_func((GDestroyNotify)dc_merged_free)};
    g_ptr_array_set_size(all.merged, (int)count);
    dc_parallel_for((count + HITS_PER_JOB - 1) / HITS_PER_JOB, merge_some, &all, NULL);
    return all.merged;
}

bool dc_consensus_check(const DcCrowdHit *hit, GError **error)
{
    if (hit->count > DC_CROWD_MAX_VOTES)
        return dc_fail(error, DC_ERROR_LIMIT, "has %zu votes, and at most %d can be merged", hit->count,
                       DC_CROWD_MAX_VOTES);
    for (size_t i = 0; i < hit->count; i++) {
        DcBox box = hit->votes[i].box;
        if (hit->votes[i].class_id != DC_CROWD_NOTHING &&
            !(MIN(box.x_min, box.y_min) >= -DC_CROWD_MAX_COORDINATE &&
              MAX(box.x_max, box.y_max) <= DC_CROWD_MAX_COORDINATE))
            return dc_fail(error, DC_ERROR_LIMIT, "has a box that reaches past %d pixels",
                           DC_CROWD_MAX_COORDINATE);
    }
    if (hit->count <= DC_CROWD_MAX_WORKERS)
        return true;

    g_auto(DcGroups) groups;
    dc_groups_init(&groups, hit);
    if (groups.seats > DC_CROWD_MAX_WORKERS)
        return dc_fail(error, DC_ERROR_LIMIT, "has %d workers, and at most %d can be merged", groups.seats,
                       DC_CROWD_MAX_WORKERS);
    if (dc_pairs_count(&groups, hit) > DC_CROWD_MAX_PAIRS)
        return dc_fail(error, DC_ERROR_LIMIT, "has over %d pairs of similar boxes; remove the repeated ones",
                       DC_CROWD_MAX_PAIRS);
    return true;
}
