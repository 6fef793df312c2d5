/* The depth features of the two papers that count pixels in each cell. Counts are shares of the cell's area.
 */
#pragma once
#include "dataset-tools/detect/level.h"
#include "dataset-tools/detect/planes.h"

/* Fills whichever of HOC1 to HOC8 the levels of one or two grids have (Janoch, section 5.2). */
void dc_curvature_histograms(const DcPlanes *depth, const DcGrid *grids, int count);

/* Fills DC_FEATURE_DEPTH_HISTOGRAM: depth over the level's scale, in 20 bins of 0.15 m (Lai, section VI). */
void dc_depth_histogram(const DcPlanes *depth, DcGrid grid);
