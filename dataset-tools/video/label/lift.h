/* Lifts the boxes of a few frames onto the surfels.
 *
 * Each box is carved out on its own. Boxes of one class that share surfels are one object. Every labelled
 * frame that sees a surfel then votes on it, which trims what a loose box took in and drops a box that
 * most frames do not have. Last, each object grows into what no labelled frame saw. */
#pragma once
#include "dataset-tools/video/label/labels.h"
#include "dataset-tools/video/label/space.h"

typedef struct {
    int frames, boxes;     /* of the dataset, in tracked frames of the video */
    int unplaced;          /* boxes that fitted no surfels */
    int outvoted;          /* objects that most frames did not have */
    int objects, replaced; /* made now, and of the lift before */
} DcLiftSummary;

/* Replaces the objects of an earlier lift in `labels`. Objects made or edited by hand keep their surfels. */
bool dc_lift_boxes(const DcVideoScene *scene, const DcSpace *space, const DcDataset *dataset,
                   DcLabels *labels, DcLiftSummary *summary, GError **error);
