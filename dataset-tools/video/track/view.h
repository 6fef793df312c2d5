/* What tracking keeps of a frame, and the pyramid that it aligns. */
#pragma once
#include "dataset-tools/video/reduce.h"

/* Depth and brightness at no more than 160 pixels a side: 150 kB. */
typedef struct {
    DcSensor sensor;
    float *depth, *grey;
} DcSketch;

DcSketch *dc_sketch_new(const DcImage *color, const DcDepth *depth, const DcSensor *sensor);
/* Takes over the flaws of the full-size `sensor`. */
void dc_sketch_set_sensor(DcSketch *sketch, const DcSensor *sensor);
void dc_sketch_free(DcSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSketch, dc_sketch_free)

/* The share of the points of `source`, moved by `pose`, that `target` sees within `slack` metres. */
double dc_sketch_overlap(const DcSketch *target, const DcSketch *source, DcPose pose, float slack);

typedef struct {
    float grey, dx, dy;
} DcShade;

typedef struct {
    DcSensor sensor;
    DcOrientedPoint *points;
    DcShade *shades;
} DcViewLevel;

enum { DC_VIEW_LEVELS = 3 };

typedef struct {
    DcViewLevel levels[DC_VIEW_LEVELS]; /* finest first */
} DcView;

DcView *dc_view_new(const DcSketch *sketch);
void dc_view_free(DcView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcView, dc_view_free)
