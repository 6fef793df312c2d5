/* Noticing detections that were made for other images than those to be scored. */
#pragma once
#include "lib/dataset/detections.h"

/* Fails if the detections (DcDetection) are plainly those of a split's test part, and `images` (int) has
 * others: the score would count them as misses, or reward a detector that was trained on them. */
bool dc_detections_fit(const DcDataset *dataset, const GArray *detections, const GArray *images,
                       GError **error);
