/* Finds the legs of an object that were never seen to touch it, as when a table hides a chair's seat. */
#pragma once
#include "dataset-tools/video/label/space.h"

/* Appends them to `object` (of int), from among the surfels that pass `is_free`. */
void dc_add_legs(const DcSpace *space, GArray *object, DcSurfelTest *is_free, void *data);
