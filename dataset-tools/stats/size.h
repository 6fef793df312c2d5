/* The size of an object in metres, from its box and its distance (Janoch, section 3.4). Thread-safe. */
#pragma once
#include "lib/image/image.h"

#include <math.h>

typedef struct {
    double median_mm; /* of the readings; NAN if there are none */
    double missing;   /* the share of pixels without one */
} DcBoxDepth;

DcBoxDepth dc_box_depth(const DcDepth *depth, DcBox box);

/* Millimetres to the object: the median reading in the box or, where it has none, the mean of `smooth`,
 * which may be NULL. NAN if neither has any. */
double dc_box_distance(const DcDepth *depth, const DcDepth *smooth, DcBox box);

static inline double dc_box_diagonal(DcBox box)
{
    return hypot(box.x_max - box.x_min, box.y_max - box.y_min);
}

/* The box's diagonal in metres at that distance; `fx` is the focal length in pixels. */
static inline double dc_metric_size(DcBox box, double distance_mm, double fx)
{
    return dc_box_diagonal(box) * distance_mm / 1000 / fx;
}
