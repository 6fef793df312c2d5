/* Shorthand for placing things in rendered scenes. The world is in metres, with z up. */
#pragma once
#include "lib/geometry/pose.h"

static inline DcVec3 dc_sim_vec(double x, double y, double z)
{
    return (DcVec3){x, y, z};
}

/* a + scale * b */
static inline DcVec3 dc_sim_step(DcVec3 a, double scale, DcVec3 b)
{
    return dc_vec3_add(a, dc_vec3_scale(b, scale));
}

static inline DcVec3 dc_sim_mix(DcVec3 a, DcVec3 b, double share_of_b)
{
    return dc_sim_step(a, share_of_b, dc_vec3_sub(b, a));
}

/* A direction or a point of the outer frame, as seen from `pose`. */
static inline DcVec3 dc_sim_unturn(const DcPose *pose, DcVec3 direction)
{
    return dc_mat3_apply(dc_mat3_transpose(pose->rotation), direction);
}

static inline DcVec3 dc_sim_to_local(const DcPose *pose, DcVec3 point)
{
    return dc_sim_unturn(pose, dc_vec3_sub(point, pose->translation));
}

/* Upright at a point, turned anticlockwise about z by `yaw` radians. */
static inline DcPose dc_sim_place(double x, double y, double z, double yaw)
{
    return (DcPose){dc_rotation_from_vector(dc_sim_vec(0, 0, yaw)), {x, y, z}};
}

/* At a point, turned about x: a positive angle lifts the +y side. */
static inline DcPose dc_sim_tilt(double x, double y, double z, double angle)
{
    return (DcPose){dc_rotation_from_vector(dc_sim_vec(angle, 0, 0)), {x, y, z}};
}

/* A level camera at `eye` that faces `target`, which may be straight above or below it. */
static inline DcPose dc_sim_look_at(DcVec3 eye, DcVec3 target)
{
    bool is_vertical = fabs(dc_vec3_unit(dc_vec3_sub(target, eye)).z) > 0.9999;
    return dc_pose_look_at(eye, target, dc_sim_vec(0, is_vertical, !is_vertical));
}
