/* Camera poses for the frames of a video.
 *
 * Each frame is aligned to a key frame, starting from its predicted motion or, where that fails, from
 * matched features. A key frame is added only where none covers the view, so their number follows the
 * size of the room. */
#pragma once
#include "dataset-tools/video/spool.h"
#include "dataset-tools/video/trajectory.h"
#include "dataset-tools/video/video.h"

typedef struct {
    int key_frames, loops;
} DcTrackSummary;

/* Tells on standard error where tracking is lost and found. Only the frames that are tied to the longest
 * tracked part get a pose; the first of them is the world's frame. */
DcTrajectory *dc_track_video(const DcVideo *video, DcSpool *spool, DcTrackSummary *summary, GError **error);
