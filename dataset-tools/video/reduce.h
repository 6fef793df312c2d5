/* Frames at a lower resolution, and their points and normals. */
#pragma once
#include "dataset-tools/video/sensor.h"
#include "lib/image/image.h"

/* Block means in metres. A block across a depth edge, or mostly without readings, is 0. Free with g_free. */
float *dc_depth_reduce(const DcDepth *depth, const DcSensor *sensor, int factor);
/* Block means of brightness, 0 to 255. Free with g_free. */
float *dc_color_reduce(const DcImage *color, int factor);
/* A Gaussian blur, with the edges repeated. `to` must not overlap `from`. */
void dc_grey_blur(const float *from, int width, int height, double deviation, float *to);

#define DC_STEEPEST_SLOPE 7.0f /* the tangent of a surface's angle from facing the camera */

/* Whether two depths `pixels` apart can lie on one surface. */
static inline bool dc_depths_join(const DcSensor *sensor, float a, float b, int pixels)
{
    return fabsf(a - b) * sensor->fx < DC_STEEPEST_SLOPE * (float)pixels * a;
}

typedef struct {
    DcPoint point;  /* z is 0 without a reading */
    DcPoint normal; /* faces the camera; zero if the neighbours do not tell */
} DcOrientedPoint;

/* One for each pixel, with normals from neighbours up to `reach` pixels away. Free with g_free. */
DcOrientedPoint *dc_points_of_depth(const float *depth, const DcSensor *sensor, int reach);
