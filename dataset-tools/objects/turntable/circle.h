/* Circles through points in the plane z = 0. */
#pragma once
#include "lib/geometry/vector.h"

#include <stdbool.h>

typedef struct {
    double x, y, radius;
} DcCircle;

typedef struct {
    double least_radius, most_radius;
    double tolerance;
} DcCircleSearch;

/* By RANSAC, refitted to its inliers. Returns the share of the circle along which there are some; 0 if none
 * is found. */
double dc_circle_find(const DcVec3 *points, int count, DcCircleSearch search, DcCircle *circle);
