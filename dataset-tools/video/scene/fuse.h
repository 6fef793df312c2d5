/* Fuses the tracked frames of a video into surfels, after Keller et al., "Real-time 3D Reconstruction in
 * Dynamic Scenes using Point-based Fusion" (2013).
 *
 * A reading refines the surfels that it falls on, and makes a new one only where there is none, so their
 * number follows the area seen. A surfel that later frames see through is removed. */
#pragma once
#include "dataset-tools/video/scene/surfels.h"
#include "dataset-tools/video/spool.h"
#include "dataset-tools/video/trajectory.h"

DcSurfels *dc_fuse_video(const DcVideo *video, const DcSpool *spool, const DcTrajectory *trajectory,
                         GError **error);
