/* Casts a grid of rays at one part at a time, within the rectangle that the part can cover. That needs no
 * search structure, so objects may move freely between frames. */
#pragma once
#include "lib/camera/intrinsics.h"
#include "tests/sim/scene.h"

typedef struct {
    DcPose pose;
    DcIntrinsics intrinsics; /* with parallel rays, the focal lengths are pixels a metre */
    int width, height;
    bool parallel;
} DcSimView;

typedef struct {
    float *depth;    /* the nearest hit so far along the view's axis; starts at infinity */
    uint32_t *parts; /* the index of the part hit there; may be NULL */
    uint16_t *seen;  /* the last object that covered each pixel, hidden or not; may be NULL */
} DcSimLayer;

/* In the world. */
DcPose dc_sim_part_pose(const DcSimScene *scene, const DcSimPart *part);
/* Corner 0 to 7 of the part's bounding box, in the frame of `view`. */
DcVec3 dc_sim_part_corner(const DcSimPart *part, const DcPose *part_pose, const DcPose *view, int corner);

/* Returns how many pixels it newly marked in `layer->seen`. */
int dc_sim_raster_part(const DcSimScene *scene, uint32_t index, const DcSimView *view,
                       const DcSimLayer *layer);
