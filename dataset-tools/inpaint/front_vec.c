#include "dataset-tools/inpaint/front.h"

#include <math.h>
#include <stdbool.h>

typedef double Vec __attribute__((vector_size(DC_VECTOR_BYTES), aligned(8), may_alias));

/* A block of BLOCK columns fills eight registers. */
enum { LANES = DC_VECTOR_BYTES / 8, VECS = DC_PANEL_ROWS / LANES, BLOCK = 8 / VECS };

#define UNROLLED_FOR _Pragma("GCC unroll 8") for

/* `own` points at the rows of the block's columns, within their panel. */
static inline void eliminate_block(double *panel, const double *own, size_t first, size_t pivots,
                                   double *inverses, bool on_diagonal)
{
    Vec *columns = (Vec *)panel, block[BLOCK][VECS];
    UNROLLED_FOR (size_t c = 0; c < BLOCK; c++)
        UNROLLED_FOR (size_t v = 0; v < VECS; v++)
            block[c][v] = columns[(first + c) * VECS + v];

    for (size_t k = 0; k < MIN(first, pivots); k++)
        UNROLLED_FOR (size_t c = 0; c < BLOCK; c++)
            UNROLLED_FOR (size_t v = 0; v < VECS; v++)
                block[c][v] -= columns[k * VECS + v] * own[k * DC_PANEL_ROWS + c];

    UNROLLED_FOR (size_t c = 0; c < BLOCK; c++) {
        size_t k = first + c;
        UNROLLED_FOR (size_t v = 0; v < VECS; v++)
            columns[k * VECS + v] = block[c][v];
        if (k >= pivots)
            continue;
        if (on_diagonal)
            inverses[k] = 1 / sqrt(own[k * DC_PANEL_ROWS + c]);
        double inverse = inverses[k];
        UNROLLED_FOR (size_t v = 0; v < VECS; v++)
            columns[k * VECS + v] = block[c][v] *= inverse;
        UNROLLED_FOR (size_t later = c + 1; later < BLOCK; later++)
            UNROLLED_FOR (size_t v = 0; v < VECS; v++)
                block[later][v] -= block[c][v] * own[k * DC_PANEL_ROWS + later];
    }
}

void DC_ISA_SYMBOL(dc_front_eliminate)(double *front, size_t rows, size_t pivots, double *inverses)
{
    for (size_t top = 0; top < rows; top += DC_PANEL_ROWS)
        for (size_t first = 0; first < MIN(top + DC_PANEL_ROWS, rows); first += BLOCK)
            eliminate_block(front + dc_front_at(top, 0), front + dc_front_at(first, 0), first, pivots,
                            inverses, first >= top);
}
