/* Internal: sorts a HIT's boxes into groups that each show one object and hold no two of one worker. */
#pragma once
#include "consensus/consensus.h"

#include <stdint.h>

enum { DC_OVERLAP_WHOLE = 1000000, DC_OVERLAP_SIMILAR = 300000 };

/* Whole hundredths of a pixel, so that overlaps and their ties are exact. */
typedef struct {
    int32_t x_min, y_min, x_max, y_max;
} DcExactBox;

typedef struct {
    DcExactBox *exact; /* by vote */
    int *seat;         /* by vote: its worker's number within the HIT, in order of first appearance */
    int *worker_of_seat;
    int seats;
    int *members; /* votes, group after group; groups and their members are in the order of the votes */
    int *start;   /* group g is members[start[g]] up to members[start[g + 1]] */
    int count;
} DcGroups;

/* Fills all but the groups themselves. */
void dc_groups_init(DcGroups *groups, const DcCrowdHit *hit);
void dc_groups_clear(DcGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcGroups, dc_groups_clear)

/* Joins similar boxes of one class, best overlap first. */
void dc_groups_join(DcGroups *groups, const DcCrowdHit *hit);

/* Counts the pairs that dc_groups_join() would sort. */
size_t dc_groups_count_pairs(const DcGroups *groups, const DcCrowdHit *hit);

/* Lists the groups, given for each vote the first vote of its group, or DC_CROWD_NOTHING. */
void dc_groups_list(DcGroups *groups, const int *first, int votes);

static inline int64_t dc_exact_area(DcExactBox box)
{
    return (int64_t)(box.x_max - box.x_min) * (box.y_max - box.y_min);
}

/* Intersection over union in millionths, rounded down. */
static inline int dc_exact_overlap(DcExactBox a, DcExactBox b)
{
    int64_t width = MIN(a.x_max, b.x_max) - MAX(a.x_min, b.x_min);
    int64_t height = MIN(a.y_max, b.y_max) - MAX(a.y_min, b.y_min);
    if (width <= 0 || height <= 0)
        return 0;
    int64_t both = width * height, either = dc_exact_area(a) + dc_exact_area(b) - both;
    if (G_LIKELY(both < INT64_MAX / DC_OVERLAP_WHOLE))
        return (int)(both * DC_OVERLAP_WHOLE / either);
    return (int)((__int128)both * DC_OVERLAP_WHOLE / either);
}

/* Sorts upwards; quick for the handful of keys that most HITs have. */
void dc_sort_keys(uint64_t *keys, size_t count);
