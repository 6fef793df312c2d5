/* A largest bipartite matching: best overlaps first, then augmenting paths found breadth-first. */
#include "consensus/match.h"

/* An overlap exactly on the threshold counts, whatever the rounding. */
static const double SLACK = 1e-9;

typedef struct {
    const DcCrowdVote *boxes, *gold;
    int count, gold_count;
    double min_iou;
    int *gold_of_box, *box_of_gold;
    int *reached_from, *queue;
} Matching;

static double overlap(const Matching *m, int box, int gold)
{
    if (m->boxes[box].class_id != m->gold[gold].class_id || m->boxes[box].class_id == DC_CROWD_NOTHING)
        return 0;
    double iou = dc_box_iou(m->boxes[box].box, m->gold[gold].box);
    return iou >= m->min_iou - SLACK ? iou : 0;
}

static void pair_with_best_free_box(Matching *m, int gold)
{
    double best = 0;
    for (int box = 0; box < m->count; box++) {
        double iou = m->gold_of_box[box] < 0 ? overlap(m, box, gold) : 0;
        if (iou > best) {
            best = iou;
            m->box_of_gold[gold] = box;
        }
    }
    if (best > 0)
        m->gold_of_box[m->box_of_gold[gold]] = gold;
}

static void flip_path(Matching *m, int box)
{
    while (box >= 0) {
        int gold = m->reached_from[box], released = m->box_of_gold[gold];
        m->gold_of_box[box] = gold;
        m->box_of_gold[gold] = box;
        box = released;
    }
}

/* Boxes that a failed search reached lead nowhere until the matching changes, so their marks stay. */
static bool augment(Matching *m, int start)
{
    int queued = 0;
    m->queue[queued++] = start;
    for (int next = 0; next < queued; next++) {
        for (int box = 0; box < m->count; box++) {
            if (m->reached_from[box] >= 0 || overlap(m, box, m->queue[next]) == 0)
                continue;
            m->reached_from[box] = m->queue[next];
            if (m->gold_of_box[box] < 0) {
                flip_path(m, box);
                return true;
            }
            m->queue[queued++] = m->gold_of_box[box];
        }
    }
    return false;
}

DcCrowdScore dc_crowd_match(const DcCrowdVote *boxes, size_t count, const DcCrowdVote *gold,
                            size_t gold_count, double min_iou, int *gold_of_box)
{
    size_t cells = 2 * (count + gold_count) + 1;
    g_autofree int *memory = g_new(int, cells);
    memset(memory, -1, cells * sizeof *memory);
    Matching m = {
        .boxes = boxes,
        .gold = gold,
        .count = (int)count,
        .gold_count = (int)gold_count,
        .min_iou = min_iou,
        .gold_of_box = memory,
        .reached_from = memory + count,
        .box_of_gold = memory + 2 * count,
        .queue = memory + 2 * count + gold_count,
    };
    for (int g = 0; g < m.gold_count; g++)
        pair_with_best_free_box(&m, g);
    for (int g = 0; g < m.gold_count; g++) {
        if (m.box_of_gold[g] < 0 && augment(&m, g))
            memset(m.reached_from, -1, count * sizeof *memory);
    }

    DcCrowdScore score = {.gold = gold_count};
    for (size_t i = 0; i < count; i++) {
        score.drawn += boxes[i].class_id != DC_CROWD_NOTHING;
        score.matched += m.gold_of_box[i] >= 0;
        if (gold_of_box)
            gold_of_box[i] = m.gold_of_box[i];
    }
    return score;
}

DcCrowdScore dc_crowd_match_merged(const DcMerged *merged, const DcCrowdHit *hit, double min_iou,
                                   int *gold_of_box)
{
    g_autofree DcCrowdVote *boxes = g_new(DcCrowdVote, merged->kept);
    for (size_t i = 0; i < merged->kept; i++)
        boxes[i] = (DcCrowdVote){.box = merged->boxes[i].box, .class_id = merged->boxes[i].class_id};
    return dc_crowd_match(boxes, merged->kept, hit->gold, hit->gold_count, min_iou, gold_of_box);
}
