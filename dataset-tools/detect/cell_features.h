/* The features beyond the papers. Normals, height and colour are the same at every scale, so they are
 * computed once and averaged over each level's cells; scale and relief come from the cells' mean depth. */
#pragma once
#include "dataset-tools/detect/level.h"
#include "dataset-tools/detect/planes.h"
#include "lib/camera/intrinsics.h"

/* The channels of DC_FEATURE_NORMALS and DC_FEATURE_HEIGHT, from depth at half the camera's resolution. */
void dc_geometry_channels(const DcPlanes *half_depth, DcIntrinsics camera, DcPlanes **normals,
                          DcPlanes **height);

/* The channels of DC_FEATURE_COLOR: four of brightness, then red, green, yellow and blue. */
DcPlanes *dc_color_channels(const DcPlanes *color);

/* Stores such channels, shrunk to one pixel a cell. */
void dc_channels_store(const DcPlanes *channels, DcFeature feature, DcLevel *level);

/* Fills DC_FEATURE_SCALE, the width of a cell in metres, and DC_FEATURE_RELIEF, how far the surface drops
 * back on each side, where the level has them. */
void dc_distance_features(DcLevel *level, double focal_length);
