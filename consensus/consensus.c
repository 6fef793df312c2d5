#include "consensus/groups.h"
#include "lib/core/parallel.h"

/* The member that overlaps the others most; then the larger, then the earlier. */
static int most_central(const DcGroups *groups, int group, int64_t *all_overlaps)
{
    int best = -1;
    int64_t best_sum = -1;
    for (int i = groups->start[group]; i < groups->start[group + 1]; i++) {
        DcExactBox box = groups->exact[groups->members[i]];
        int64_t sum = 0;
        for (int j = groups->start[group]; j < groups->start[group + 1]; j++)
            sum += j == i ? 0 : dc_exact_overlap(box, groups->exact[groups->members[j]]);
        if (sum > best_sum || (sum == best_sum && dc_exact_area(box) > dc_exact_area(groups->exact[best]))) {
            best = groups->members[i];
            best_sum = sum;
        }
        *all_overlaps += sum;
    }
    return best;
}

DcMerged *dc_consensus_merge(const DcCrowdHit *hit, const DcCrowdModel *model)
{
    g_assert(!model);
    g_auto(DcGroups) groups;
    dc_groups_init(&groups, hit);
    dc_groups_join(&groups, hit);

    DcMerged *merged =
        g_malloc0(sizeof *merged + groups.count * sizeof(DcMergedBox) + hit->count * sizeof(int));
    merged->boxes = (DcMergedBox *)(merged + 1);
    merged->box_of_vote = (int *)(merged->boxes + groups.count);
    merged->workers = groups.seats;
    merged->count = groups.count;
    memset(merged->box_of_vote, DC_CROWD_NOTHING, hit->count * sizeof(int));

    int64_t overlaps = 0;
    size_t dropped = 0;
    for (int g = 0; g < groups.count; g++) {
        int support = groups.start[g + 1] - groups.start[g];
        const DcCrowdVote *vote = &hit->votes[most_central(&groups, g, &overlaps)];
        size_t place = support > 1 ? merged->kept++ : merged->count - ++dropped;
        merged->boxes[place] = (DcMergedBox){vote->box, vote->class_id, support,
                                             (double)support / groups.seats,
                                             support > 1 ? DC_VERDICT_AGREED : DC_VERDICT_ALONE};
        for (int i = groups.start[g]; i < groups.start[g + 1]; i++)
            merged->box_of_vote[groups.members[i]] = (int)place;
    }
    double pairs = (double)groups.start[groups.count] * (groups.seats - 1);
    merged->disagreement = pairs > 0 ? 1 - (double)overlaps / DC_OVERLAP_WHOLE / pairs : 0;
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
    if (dc_groups_count_pairs(&groups, hit) > DC_CROWD_MAX_PAIRS)
        return dc_fail(error, DC_ERROR_LIMIT, "has over %d pairs of similar boxes; remove the repeated ones",
                       DC_CROWD_MAX_PAIRS);
    return true;
}
