/* Planes through points. */
#pragma once
#include "lib/geometry/vector.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The points p with normal . p + offset = 0. Fitted planes have a unit normal that faces the origin, so
 * in a camera's frame the side that the camera sees is positive. */
typedef struct {
    DcVec3 normal;
    double offset;
} DcPlane;

/* Signed: positive on the normal's side. */
static inline double dc_plane_distance(DcPlane plane, DcVec3 point)
{
    return dc_vec3_dot(plane.normal, point) + plane.offset;
}

/* Running sums of points, for fits without a list. Start with {0}. */
typedef struct {
    size_t count;
    DcVec3 sum;
    DcMat3 products;
} DcMoments;

static inline void dc_moments_add(DcMoments *moments, DcVec3 point)
{
    moments->count++;
    moments->sum = dc_vec3_add(moments->sum, point);
    dc_mat3_add_outer(&moments->products, point, point);
}

/* Both need at least one point. */
DcVec3 dc_moments_mean(const DcMoments *moments);
DcMat3 dc_moments_covariance(const DcMoments *moments);

/* Least squares. False if the points are fewer than three, or lie on a line. */
bool dc_plane_of_moments(const DcMoments *moments, DcPlane *plane);

typedef struct {
    double tolerance; /* how far an inlier may lie from the plane */
    int trials;
    uint64_t seed;
    DcVec3 axis;     /* unless zero, the normal must lie along this unit vector, either way, */
    double max_tilt; /* within this many radians */
} DcPlaneSearch;

/* The plane with the most inliers by RANSAC, refitted to them. Returns their number: 0 if none is found. */
size_t dc_plane_ransac(const DcVec3 *points, size_t count, DcPlaneSearch search, DcPlane *plane);
