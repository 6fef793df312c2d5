/* Surfels that grow from one frame to the next, after Keller et al., "Real-time 3D Reconstruction in Dynamic
 * Scenes using Point-based Fusion" (2013).
 *
 * A reading refines the surfels that it falls on, and makes a new one only where there is none, so their
 * number follows the area seen. A surfel that later frames see through is removed. */
#pragma once
#include "dataset-tools/video/reduce.h"
#include "dataset-tools/video/scene/surfels.h"

typedef struct {
    DcSensor sensor;
    DcOrientedPoint *points;
    float *depth; /* the z of the points, packed for the cache */
    DcImage *color;
} DcFusionFrame;

typedef struct DcFusion DcFusion;

/* For frames of this many pixels. */
DcFusion *dc_fusion_new(size_t pixels);
void dc_fusion_free(DcFusion *fusion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcFusion, dc_fusion_free)

void dc_fusion_add(DcFusion *fusion, const DcFusionFrame *frame, DcPose pose);

/* Those that were seen often enough. `source` stands in messages. */
DcSurfels *dc_fusion_surfels(const DcFusion *fusion, const char *source, GError **error);
