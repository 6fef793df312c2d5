/* The 31-channel histogram of oriented gradients of Felzenszwalb, Girshick, McAllester and Ramanan: 18
 * directions, 9 orientations and the energy under each of 4 normalisations. */
#pragma once
#include "dataset-tools/detect/level.h"
#include "dataset-tools/detect/planes.h"

/* Fills DC_FEATURE_HOG or DC_FEATURE_DEPTH_HOG of one or two grids, the finer first, from the same
 * gradients. */
void dc_hog(const DcPlanes *image, DcFeature feature, const DcGrid *grids, int count);
