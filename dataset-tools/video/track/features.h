/* SIFT features with 3D positions, matched by RANSAC: a pose from appearance alone, without a guess
 * (Henry et al., "RGB-D Mapping", 2010). */
#pragma once
#include "dataset-tools/video/reduce.h"

typedef struct DcFeatures DcFeatures;

DcFeatures *dc_features_new(const DcImage *color, const DcDepth *depth, const DcSensor *sensor);
void dc_features_free(DcFeatures *features);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcFeatures, dc_features_free)

/* How many of a small sample of `source` have a clear match: a quick way to rank places. */
int dc_features_likeness(const DcFeatures *target, const DcFeatures *source);

/* The pose from the source's frame to the target's; false if too few matches agree on one. */
bool dc_features_align(const DcFeatures *target, const DcFeatures *source, DcPose *pose);
