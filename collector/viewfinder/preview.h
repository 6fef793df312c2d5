/* What the viewfinder shows of a pair. */
#pragma once
#include "lib/image/image.h"

/* Colour above depth in one picture, so that the page shows both of one instant. With `outlines`, the edges
 * of depth are drawn over the colour: they follow the objects' own edges when the two are aligned. */
DcImage *dc_preview(const DcImage *color, const DcDepth *depth, bool outlines);
