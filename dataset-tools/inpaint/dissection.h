/* An elimination order for pixels that are coupled up to two steps along rows and columns: nested
 * dissection (George, 1973), cutting along rows, columns and diagonals. */
#pragma once
#include <glib.h>
#include <stdint.h>

typedef struct {
    uint16_t x, y;
} DcPixel;

/* Pixels that are eliminated together, after the two subtrees that they separate. */
typedef struct {
    int first, count;
    int first_child; /* the second comes straight before its parent; -1 in a leaf */
} DcSeparator;

/* Reorders `pixels`, and appends their DcSeparator tree to `tree`, children before their parent. */
void dc_dissect(DcPixel *pixels, int count, GArray *tree);
