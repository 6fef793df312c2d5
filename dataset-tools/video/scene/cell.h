/* Cubic cells of space as hash keys. */
#pragma once
#include "dataset-tools/video/point.h"

#include <glib.h>

/* Three 21-bit coordinates, so that adding a step to a cell gives its neighbour. */
typedef gint64 DcCell;

static inline DcCell dc_cell_step(int x, int y, int z)
{
    return x * (1LL << 42) + y * (1LL << 21) + z;
}

static inline DcCell dc_cell_of(DcPoint p, float size)
{
    return dc_cell_step((int)floorf(p.x / size), (int)floorf(p.y / size), (int)floorf(p.z / size));
}

/* GLib's own hash of 64 bits drops the upper half. */
static inline guint dc_cell_hash(const void *cell)
{
    return (guint)((*(const guint64 *)cell * 0x9e3779b97f4a7c15U) >> 32);
}
