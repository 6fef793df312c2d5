#include "dataset-tools/video/reduce.h"

static float block_depth(const uint16_t *block, const DcSensor *sensor, int factor)
{
    unsigned sum = 0, count = 0, low = UINT16_MAX, high = 0;
    for (int y = 0; y < factor; y++, block += sensor->width) {
        for (int x = 0; x < factor; x++) {
            unsigned mm = block[x];
            if (!dc_depth_is_reading(block[x]))
                continue;
            sum += mm;
            count++;
            low = MIN(low, mm);
            high = MAX(high, mm);
        }
    }
    if (2 * count < (unsigned)(factor * factor) || !dc_depths_join(sensor, (float)low, (float)high, factor))
        return 0;
    float z = 0.001f * (float)sum / (float)count;
    return z > DC_NEAREST_DEPTH && z < DC_FARTHEST_DEPTH ? z : 0;
}

float *dc_depth_reduce(const DcDepth *depth, const DcSensor *sensor, int factor)
{
    int width = depth->width / factor, height = depth->height / factor;
    float *reduced = g_new(float, (size_t)width *height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            reduced[y * width + x] =
                block_depth(depth->mm + ((size_t)y * depth->width + x) * factor, sensor, factor);
    return reduced;
}

float *dc_color_reduce(const DcImage *color, int factor)
{
    int width = color->width / factor, height = color->height / factor;
    float *reduced = g_new0(float, (size_t)width *height);
    float scale = 1.0f / (float)(4 * factor * factor);
    for (int y = 0; y < height * factor; y++) {
        const uint8_t *rgb = color->pixels + (size_t)y * color->width * 3;
        float *row = reduced + (size_t)(y / factor) * width;
        for (int x = 0; x < width; x++) {
            unsigned sum = 0;
            for (int i = 0; i < factor; i++, rgb += 3)
                sum += rgb[0] + 2U * rgb[1] + rgb[2];
            row[x] += scale * (float)sum;
        }
    }
    return reduced;
}

/* The point `steps` strides on if it lies on the same surface, else the nearest such, or `from` itself. */
static inline DcPoint neighbour(const DcOrientedPoint *from, float gap, ptrdiff_t stride, int steps)
{
    for (; steps > 0; steps--)
        if (fabsf(from[steps * stride].point.z - from->point.z) < (float)steps * gap)
            return from[steps * stride].point;
    return from->point;
}

DcOrientedPoint *dc_points_of_depth(const float *depth, const DcSensor *sensor, int reach)
{
    const DcSensor own = *sensor; /* which no store below can change */
    DcOrientedPoint *points = g_new(DcOrientedPoint, dc_sensor_pixels(&own));
    for (int y = 0, i = 0; y < own.height; y++)
        for (int x = 0; x < own.width; x++, i++)
            points[i] = (DcOrientedPoint){.point = dc_sensor_point(&own, (float)x, (float)y, depth[i])};
    DcOrientedPoint *at = points;
    float steepest = DC_STEEPEST_SLOPE / own.fx;
    for (int y = 0; y < own.height; y++) {
        int above = MIN(reach, y), below = MIN(reach, own.height - 1 - y);
        for (int x = 0; x < own.width; x++, at++) {
            if (at->point.z == 0)
                continue;
            float gap = steepest * at->point.z;
            DcPoint across = dc_point_sub(neighbour(at, gap, 1, MIN(reach, own.width - 1 - x)),
                                          neighbour(at, gap, -1, MIN(reach, x)));
            DcPoint down =
                dc_point_sub(neighbour(at, gap, own.width, below), neighbour(at, gap, -own.width, above));
            at->normal = dc_point_unit(dc_point_cross(down, across));
        }
    }
    return points;
}
