/* Each fills `depth` in place, and needs at least one reading. */
#pragma once
#include "lib/image/image.h"

bool dc_inpaint_curvature(DcDepth *depth, GError **error);
void dc_inpaint_median(DcDepth *depth);
