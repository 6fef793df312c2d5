/* Points and rigid motions in single precision, for the loops over every pixel or surfel. */
#pragma once
#include "lib/geometry/pose.h"

typedef struct {
    float x, y, z;
} DcPoint;

static inline DcPoint dc_point_of(DcVec3 v)
{
    return (DcPoint){(float)v.x, (float)v.y, (float)v.z};
}

static inline DcVec3 dc_point_vec3(DcPoint p)
{
    return (DcVec3){p.x, p.y, p.z};
}

static inline DcPoint dc_point_sub(DcPoint a, DcPoint b)
{
    return (DcPoint){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* a + factor b */
static inline DcPoint dc_point_step(DcPoint a, float factor, DcPoint b)
{
    return (DcPoint){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline float dc_point_dot(DcPoint a, DcPoint b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline DcPoint dc_point_cross(DcPoint a, DcPoint b)
{
    return (DcPoint){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float dc_point_distance_squared(DcPoint a, DcPoint b)
{
    DcPoint between = dc_point_sub(a, b);
    return dc_point_dot(between, between);
}

/* The zero vector stays zero. */
static inline DcPoint dc_point_unit(DcPoint a)
{
    float squared = dc_point_dot(a, a);
    return squared > 0 ? dc_point_step((DcPoint){0, 0, 0}, 1 / sqrtf(squared), a) : a;
}

typedef struct {
    DcPoint rows[3], shift;
} DcMotion;

static inline DcMotion dc_motion_of(DcPose pose)
{
    DcMotion motion = {.shift = dc_point_of(pose.translation)};
    for (int row = 0; row < 3; row++)
        motion.rows[row] = dc_point_of(dc_mat3_row(pose.rotation, row));
    return motion;
}

static inline DcPoint dc_motion_turn(const DcMotion *motion, DcPoint p)
{
    return (DcPoint){dc_point_dot(motion->rows[0], p), dc_point_dot(motion->rows[1], p),
                     dc_point_dot(motion->rows[2], p)};
}

static inline DcPoint dc_motion_apply(const DcMotion *motion, DcPoint p)
{
    return dc_point_step(dc_motion_turn(motion, p), 1, motion->shift);
}
