/* A release renames workers, so an image's votes are compared by what each worker drew, not by who. */
#include "dataset-tools/release/diff.h"
#include "lib/core/random.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return dc_random_stream(hash, value).state;
}

static uint64_t hash_vote(const DcDataset *dataset, const DcVote *vote)
{
    uint64_t hash = vote->class_index < 0 ? 0 : g_str_hash(dataset->classes[vote->class_index].name);
    const double edges[] = {vote->box.x_min, vote->box.y_min, vote->box.x_max, vote->box.y_max};
    for (int i = 0; i < 4; i++)
        hash = mix(hash, (uint64_t)llrint(edges[i] * 100));
    return hash;
}

uint64_t *dc_diff_vote_hashes(const DcDataset *dataset)
{
    uint64_t *hashes = g_new0(uint64_t, dataset->image_count + 1);
    g_autofree uint64_t *by_worker = g_new0(uint64_t, dataset->workers.count + 1);
    g_autoptr(DcByImage) votes = dc_dataset_votes_by_image(dataset);
    for (int image = 0; image < dataset->image_count; image++) {
        for (size_t i = votes->start[image]; i < votes->start[image + 1]; i++) {
            const DcVote *vote = &dataset->votes[votes->rows[i]];
            by_worker[vote->worker] += hash_vote(dataset, vote);
        }
        for (size_t i = votes->start[image]; i < votes->start[image + 1]; i++) {
            uint64_t *answer = &by_worker[dataset->votes[votes->rows[i]].worker];
            hashes[image] += *answer ? mix(*answer, 0) : 0;
            *answer = 0;
        }
    }
    return hashes;
}
