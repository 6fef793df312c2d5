/* Gravity and the floor, found from one depth frame of a room (after Gupta, Arbelaez and Malik, "Perceptual
 * Organization and Recognition of Indoor Scenes from RGB-D Images"). */
#pragma once
#include "dataset-tools/detect/kernels/kernels.h"
#include "dataset-tools/detect/planes.h"
#include "lib/camera/intrinsics.h"

typedef struct {
    float up[3];  /* a unit vector in the camera's frame */
    float height; /* of the camera above the floor, in metres */
    bool floor_seen;
} DcGround;

/* The rays of row `y` of an image whose pixels are `factor` of the camera's a side. */
DcRays dc_rays_of_row(DcIntrinsics camera, double factor, int y);

/* `depth` has no holes; pixels of about 8 of the camera's are best. The camera must be within 45 degrees of
 * level. Where no floor is in view, the camera is taken to be held at chest height. */
DcGround dc_ground_find(const DcPlanes *depth, DcIntrinsics camera, double factor);
