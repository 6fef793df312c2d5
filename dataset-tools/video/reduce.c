#include "dataset-tools/video/reduce_kernels.h"

static const DcReduceKernels *kernels(void)
{
    return DC_ISA_PICK(dc_reduce_kernels, dc_isa_best());
}

float *dc_depth_reduce(const DcDepth *depth, const DcSensor *sensor, int factor)
{
    float *reduced = g_new(float, (size_t)(depth->width / factor) * (depth->height / factor));
    kernels()->depth(depth, sensor, factor, reduced);
    return reduced;
}

float *dc_color_reduce(const DcImage *color, int factor)
{
    float *reduced = g_new(float, (size_t)(color->width / factor) * (color->height / factor));
    kernels()->color(color, factor, reduced);
    return reduced;
}

DcOrientedPoint *dc_points_of_depth(const float *depth, const DcSensor *sensor, int reach)
{
    DcOrientedPoint *points = g_new(DcOrientedPoint, dc_sensor_pixels(sensor));
    kernels()->points(depth, sensor, reach, points);
    return points;
}

void dc_grey_blur(const float *from, int width, int height, double deviation, float *to)
{
    kernels()->blur(from, width, height, deviation, to);
}
