/* Selects an object from one of its surfels. */
#pragma once
#include "dataset-tools/video/label/space.h"

typedef struct {
    float reach;         /* metres from the seed */
    DcPatchKind support; /* the smallest kind of patch that is left out */
} DcGrowth;

/* The surfels (int) linked to `seed` without crossing a surface, or for a seed on a surface, that surface.
 * It stays among the surfels that have the seed's value in `labels`. */
GArray *dc_grow_object(const DcSpace *space, const uint8_t *labels, int seed, DcGrowth growth);

/* Adds to `object` its foot: the surfels beside it that are within a surface's thickness, but stand up
 * from it. `taken` is as for dc_space_flood. */
void dc_grow_foot(const DcSpace *space, GArray *object, bool *taken);
