/* Rotations and rigid motions. Angles are in radians. A camera's pose maps its frame to the world. */
#pragma once
#include "lib/geometry/vector.h"

#include <stdbool.h>
#include <stddef.h>

/* Turns about `vector` by its length (Rodrigues). */
DcMat3 dc_rotation_from_vector(DcVec3 vector);
/* The inverse, of length 0 to pi. */
DcVec3 dc_rotation_to_vector(DcMat3 rotation);
double dc_rotation_angle(DcMat3 rotation);

typedef struct {
    double x, y, z, w;
} DcQuaternion;

/* `q` may have any length but zero. */
DcMat3 dc_rotation_from_quaternion(DcQuaternion q);
/* Of length 1, with w >= 0. */
DcQuaternion dc_rotation_to_quaternion(DcMat3 rotation);

/* The rotation closest to `matrix` in the Frobenius norm. */
DcMat3 dc_rotation_nearest(DcMat3 matrix);

/* p -> rotation p + translation */
typedef struct {
    DcMat3 rotation;
    DcVec3 translation;
} DcPose;

#define DC_POSE_IDENTITY ((DcPose){DC_MAT3_IDENTITY, {0, 0, 0}})

static inline DcVec3 dc_pose_apply(DcPose pose, DcVec3 point)
{
    return dc_vec3_add(dc_mat3_apply(pose.rotation, point), pose.translation);
}

/* First `inner`, then `outer`. */
DcPose dc_pose_compose(DcPose outer, DcPose inner);
DcPose dc_pose_inverse(DcPose pose);
/* inverse(a) b: for two cameras, maps b's frame to a's. */
DcPose dc_pose_between(DcPose a, DcPose b);

/* A camera at `eye` that looks at `target`, with x right and y down. `up` must not lie along the view. */
DcPose dc_pose_look_at(DcVec3 eye, DcVec3 target, DcVec3 up);

/* The motion that brings `from` closest to `to` in least squares (Horn, 1987). `count` is at least 1. */
DcPose dc_pose_fit(const DcVec3 *from, const DcVec3 *to, size_t count);
