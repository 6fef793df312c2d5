/* The pinhole camera: x right, y down, z forward. Pixel centres lie at whole numbers, so the centre of
 * pixel (u, v) is at (u + 0.5, v + 0.5) in box coordinates. */
#pragma once

typedef struct {
    double fx, fy, cx, cy; /* pixels */
} DcIntrinsics;
