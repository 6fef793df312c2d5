/* A rejection takes a worker's pay and harms their record, so it needs more than one bad answer. */
#include "dataset-tools/votes/result.h"

enum { MIN_WORKERS = 3, MIN_WRONG_BOXES = 4 };

typedef struct {
    const DcVoteResult *result;
    double min_agreement;
    DcAgreement *records; /* by worker */
    size_t unchecked;     /* assignments with too few others to compare them with */
} Review;

static DcAgreement judge_hit(const DcVoteResult *result, size_t h, int worker)
{
    if (result->merged[h]->workers < MIN_WORKERS)
        return (DcAgreement){0};
    return dc_agreement_of_worker(&result->votes->hits[h], result->merged[h], worker);
}

static DcAgreement *all_records(const DcVoteResult *result)
{
    const DcVotes *votes = result->votes;
    DcAgreement *records = g_new0(DcAgreement, votes->dataset->workers.count);
    g_autofree size_t *last_hit = g_new0(size_t, votes->dataset->workers.count);
    for (size_t h = 0; h < votes->count; h++) {
        /* Where nobody agrees with anybody, the task may be at fault. */
        for (size_t v = 0; v < votes->hits[h].count && result->merged[h]->kept > 0; v++) {
            int worker = votes->hits[h].votes[v].worker;
            if (last_hit[worker] != h + 1)
                dc_agreement_add(&records[worker], judge_hit(result, h, worker));
            last_hit[worker] = h + 1;
        }
    }
    return records;
}

static char *judge(const char *name, const char *const *images, void *data)
{
    Review *review = data;
    const DcVotes *votes = review->result->votes;
    int worker = dc_names_find(&votes->dataset->workers, name);
    DcAgreement work = {0};
    bool compared = false;
    for (; worker >= 0 && *images; images++) {
        int image = dc_dataset_find_image(votes->dataset, *images);
        if (image < 0)
            continue;
        const DcVotedImage *voted = dc_votes_image(votes, image);
        for (size_t h = voted->first_hit; h < voted->end_hit; h++) {
            compared |= review->result->merged[h]->workers >= MIN_WORKERS;
            dc_agreement_add(&work, judge_hit(review->result, h, worker));
        }
    }
    if (!compared) {
        review->unchecked++;
        return NULL;
    }
    DcAgreement record = review->records[worker];
    if (dc_agreement_score(work) >= review->min_agreement ||
        dc_agreement_score(record) >= review->min_agreement ||
        record.drawn + record.expected - 2 * record.matched < MIN_WRONG_BOXES)
        return NULL;
    return g_strdup_printf(
        "Objects that other workers agreed on here: %zu. Your boxes: %zu, of which %zu matched. "
        "Your work in this batch as a whole also differs widely from theirs.",
        work.expected, work.drawn, work.matched);
}

bool dc_result_write_review(const DcVoteResult *result, const char *batch, const char *path,
                            double min_agreement, DcMturkReview *counts, GError **error)
{
    g_autofree DcAgreement *records = all_records(result);
    Review review = {result, min_agreement, records, 0};
    if (!dc_mturk_write_review(batch, path, judge, &review, counts, error))
        return false;
    if (review.unchecked)
        dc_note("assignments approved unchecked, because they are blank or their images have fewer than %d "
                "workers: %zu",
                MIN_WORKERS, review.unchecked);
    return true;
}
