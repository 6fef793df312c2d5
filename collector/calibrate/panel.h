/* The flat panel that carries the board, as the depth camera sees it. */
#pragma once
#include "collector/calibrate/board.h"
#include "lib/camera/calibration.h"
#include "lib/geometry/pose.h"

/* The mean raw value of a small square of pixels, all on the panel. */
typedef struct {
    double u, v, raw;
} DcPatch;

enum { DC_MAX_PATCHES = 1600 };

/* Starts where `guess` puts the board, whose pose is in the depth camera's frame, and spreads while the raw
 * values stay on its plane. Returns an array of DcPatch; it is empty if the board is not flat there. */
GArray *dc_panel_find(const DcDepth *raw, const DcCalibration *guess, DcBoard board, DcPose pose);
