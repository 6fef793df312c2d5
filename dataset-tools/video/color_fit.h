/* Finds out from a video alone whether its depth is registered to its colour and, if not, how to do it. */
#pragma once
#include "dataset-tools/video/video.h"

/* Fits the colour camera's zoom, centre and sideways offset so that depth edges fall on colour edges,
 * taking the video's intrinsics as the depth camera's. Sets the video's calibration, and says so, only
 * where that fits clearly better than the frames as they are. */
bool dc_video_fit_color_camera(DcVideo *video, GError **error);
