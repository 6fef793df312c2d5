/* Measures a sensor's rolling shutter and the bend of its depth from the video itself.
 *
 * Both make two views of one surface disagree in a way that no rigid motion removes. Gauss-Newton finds the
 * values under which pairs of key frames agree best, with each pair's pose eliminated (Schur complement). */
#pragma once
#include "dataset-tools/video/track/map.h"
#include "dataset-tools/video/trajectory.h"

/* Sets the trajectory's `readout` and `bend`. False, leaving them zero, if they are too small to matter. */
bool dc_fit_sensor_flaws(const DcVideo *video, const DcMap *map, DcTrajectory *trajectory);
