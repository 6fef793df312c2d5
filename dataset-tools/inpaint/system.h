/* The linear system of some missing pixels. It is symmetric and positive definite, and its rows are read
 * straight from the frame. */
#pragma once
#include "dataset-tools/inpaint/dissection.h"

enum { DC_NEIGHBOURS = 8 }; /* two on either side, along the row and the column */

/* A sample's coefficients with those from two before it to two after it, along one axis. */
typedef double DcCouplings[5];

typedef struct {
    /* At pixel (0, 0): a reading as its negative, an unknown's place counted from 1, and 0 in a margin of two
     * all round. */
    int *grid;
    int stride;
    const DcCouplings *across, *down;
    DcPixel *pixels; /* of the unknowns */
    int unknowns;
    GArray *tree; /* of DcSeparator */
    int origin;   /* the depth that unknowns are measured from */
} DcSystem;

static inline int *dc_system_cell(const DcSystem *system, DcPixel pixel)
{
    return system->grid + pixel.y * system->stride + pixel.x;
}

static inline int dc_neighbour_step(int neighbour)
{
    return neighbour % 4 < 2 ? neighbour % 4 - 2 : neighbour % 4 - 1;
}

static inline int dc_system_neighbour(const DcSystem *system, const int *cell, int neighbour)
{
    return cell[dc_neighbour_step(neighbour) * (neighbour < 4 ? 1 : system->stride)];
}

static inline double dc_system_coupling(const DcSystem *system, DcPixel pixel, int neighbour)
{
    return (neighbour < 4 ? system->across[pixel.x]
                          : system->down[pixel.y])[2 + dc_neighbour_step(neighbour)];
}

static inline double dc_system_diagonal(const DcSystem *system, DcPixel pixel)
{
    return system->across[pixel.x][2] + system->down[pixel.y][2];
}
