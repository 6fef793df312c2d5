/* A front: the lower triangle of a dense symmetric matrix, stored in panels of eight rows. Within a panel
 * the eight values of a column are adjacent, so elimination reads memory in order. */
#pragma once
#include "lib/core/isa.h"

enum { DC_PANEL_ROWS = 8 };

static inline size_t dc_front_panels(size_t rows)
{
    return (rows + DC_PANEL_ROWS - 1) / DC_PANEL_ROWS;
}

/* The number of values in the first `panels` panels. */
static inline size_t dc_front_size(size_t panels)
{
    return panels * (panels + 1) / 2 * DC_PANEL_ROWS * DC_PANEL_ROWS;
}

static inline size_t dc_front_at(size_t row, size_t column)
{
    return dc_front_size(row / DC_PANEL_ROWS) + column * DC_PANEL_ROWS + row % DC_PANEL_ROWS;
}

/* Turns the first `pivots` columns into those of the Cholesky factor and the rest into the Schur
 * complement. `inverses` gets the reciprocal of each pivot's diagonal entry. Entries above the diagonal
 * are left undefined. All versions give the same bits. */
typedef void DcEliminate(double *front, size_t rows, size_t pivots, double *inverses);
DC_ISA_DECLARE(DcEliminate, dc_front_eliminate);
