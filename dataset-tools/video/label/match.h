/* Which images of a dataset are frames of a video. */
#pragma once
#include "dataset-tools/video/video.h"

/* What a frame is called among the images of many videos: SCENE_ID, unless its id says so already. */
char *dc_frame_public_id(const DcVideo *video, int frame);

/* By frame: its image in `dataset`, under its public id or its own, or -1. Frames of different videos often
 * share their own ids, so a picture that looks different, or has another size, is an error. */
int *dc_match_frames(const DcVideo *video, const DcDataset *dataset, GError **error);
