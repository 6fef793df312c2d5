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
    int64_t *overlaps; /* by vote: the sum of its overlaps with the boxes of its group and class */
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

typedef enum {
    DC_JOIN_WITHIN_CLASSES,
    DC_JOIN_ACROSS_CLASSES, /* the overlap of boxes of two classes counts for 0.6 of itself */
} DcJoin;

/* Joins similar boxes, best overlap first. */
void dc_groups_join(DcGroups *groups, const DcCrowdHit *hit, DcJoin join);

/* Fills `overlaps`, after joining. */
void dc_groups_sum_overlaps(DcGroups *groups, const DcCrowdHit *hit);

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
