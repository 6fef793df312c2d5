/* Scoring boxes against gold. */
#pragma once
#include "consensus/consensus.h"

typedef struct {
    size_t matched, drawn, gold;
} DcCrowdScore;

/* Pairs boxes with gold boxes of their class, one to one, so that as many pairs as possible reach
 * `min_iou`. Votes for nothing are passed over. `gold_of_box` may be NULL; otherwise it receives for each
 * of the `count` boxes its gold box, or DC_CROWD_NOTHING. */
DcCrowdScore dc_crowd_match(const DcCrowdVote *boxes, size_t count, const DcCrowdVote *gold,
                            size_t gold_count, double min_iou, int *gold_of_box);

/* The same for the kept boxes of a merge and the gold of its HIT. */
DcCrowdScore dc_crowd_match_merged(const DcMerged *merged, const DcCrowdHit *hit, double min_iou,
                                   int *gold_of_box);

static inline void dc_crowd_score_add(DcCrowdScore *total, DcCrowdScore score)
{
    total->matched += score.matched;
    total->drawn += score.drawn;
    total->gold += score.gold;
}

/* 1 where there was nothing to find and nothing was drawn. */
static inline double dc_crowd_f1(DcCrowdScore score)
{
    size_t boxes = score.drawn + score.gold;
    return boxes ? 2.0 * (double)score.matched / (double)boxes : 1;
}
