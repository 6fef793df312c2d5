/* How one frame's pixels and readings relate to points in space. Lengths are metres. */
#pragma once
#include "dataset-tools/video/point.h"
#include "lib/camera/intrinsics.h"

#include <glib.h>

enum { DC_BEND_TILT, DC_BEND_CURVE, DC_BEND_TERMS };

/* A pinhole camera with two flaws of real ones: rows are read one after another while it turns, and flat
 * surfaces come out bent. Points are in its frame at the moment when it reads the row `cy`. */
typedef struct {
    int width, height;
    float fx, fy, cx, cy;
    bool is_flawed; /* else the rest is zero */
    DcPoint sweep;  /* the rotation vector of its turn while it reads `fy` rows */
    float
        bend[DC_BEND_TERMS]; /* a parabola along the rows, where disparity is measured, to add to 1 / depth */
} DcSensor;

static inline DcSensor dc_sensor_of(DcIntrinsics camera, int width, int height)
{
    return (DcSensor){width,
                      height,
                      (float)camera.fx,
                      (float)camera.fy,
                      (float)camera.cx,
                      (float)camera.cy,
                      .is_flawed = false};
}

static inline size_t dc_sensor_pixels(const DcSensor *sensor)
{
    return (size_t)sensor->width * sensor->height;
}

#define DC_MEAN_RAY_SQUARED 0.12f

/* The terms of the bend at the ray (x, y, 1); about zero on average over a Kinect's picture. */
static inline void dc_bend_terms(float x, float terms[DC_BEND_TERMS])
{
    terms[DC_BEND_TILT] = x;
    terms[DC_BEND_CURVE] = x * x - DC_MEAN_RAY_SQUARED;
}

/* The point of the reading `z` at pixel (u, v). */
static inline DcPoint dc_sensor_point(const DcSensor *sensor, float u, float v, float z)
{
    float x = (u - sensor->cx) / sensor->fx, y = (v - sensor->cy) / sensor->fy;
    if (!sensor->is_flawed)
        return (DcPoint){x * z, y * z, z};
    float terms[DC_BEND_TERMS], bend = 0;
    dc_bend_terms(x, terms);
    for (int i = 0; i < DC_BEND_TERMS; i++)
        bend += sensor->bend[i] * terms[i];
    z /= MAX(1 + z * bend, 0.5f);
    DcPoint p = {x * z, y * z, z};
    return dc_point_step(p, y, dc_point_cross(sensor->sweep, p));
}

#define DC_NEAREST_DEPTH 0.1f
#define DC_FARTHEST_DEPTH 6.0f

/* False, with nothing set, for a point that is too near or behind the camera. */
static inline bool dc_sensor_project(const DcSensor *sensor, DcPoint p, float *u, float *v)
{
    if (!(p.z > DC_NEAREST_DEPTH))
        return false;
    if (sensor->is_flawed) {
        p = dc_point_step(p, -CLAMP(p.y / p.z, -1, 1), dc_point_cross(sensor->sweep, p));
        p.z = MAX(p.z, DC_NEAREST_DEPTH);
    }
    float inverse = 1 / p.z;
    *u = sensor->fx * p.x * inverse + sensor->cx;
    *v = sensor->fy * p.y * inverse + sensor->cy;
    return true;
}

/* The index of the pixel that sees `p`, or -1. */
static inline int dc_sensor_pixel(const DcSensor *sensor, DcPoint p)
{
    float u, v;
    if (!dc_sensor_project(sensor, p, &u, &v) ||
        !(u > -0.5f && v > -0.5f && u < (float)sensor->width - 0.51f && v < (float)sensor->height - 0.51f))
        return -1;
    return (int)(v + 0.5f) * sensor->width + (int)(u + 0.5f);
}

/* Whether any of a ball, given in the camera's frame, may be in the picture. */
bool dc_sensor_sees_ball(const DcSensor *sensor, DcPoint centre, float radius);

/* The sensor of blocks of `factor` x `factor` pixels. */
DcSensor dc_sensor_reduced(const DcSensor *sensor, int factor);
/* The least factor that leaves at most `side` pixels either way. */
int dc_sensor_factor_for(const DcSensor *sensor, int side);

/* The two functions below, for vectors as well. */
#define DC_DEPTH_NOISE(z) (0.0015f + 0.0015f * (z) * (z))
#define DC_DEPTH_TOLERANCE(z) (0.012f + 4 * DC_DEPTH_NOISE(z))

/* The deviation of a structured-light reading, which grows with the square of the distance. */
static inline float dc_depth_noise(float z)
{
    return DC_DEPTH_NOISE(z);
}

/* How far a reading and a reconstruction of one surface may differ in depth. */
static inline float dc_depth_tolerance(float z)
{
    return DC_DEPTH_TOLERANCE(z);
}
