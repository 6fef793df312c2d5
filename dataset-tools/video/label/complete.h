/* Extends a lifted object to the sides that no labelled frame saw. */
#pragma once
#include "dataset-tools/video/label/labels.h"
#include "dataset-tools/video/label/space.h"

/* Grows it to at most twice its radius, through unlabelled surfels that are not marked as background. */
void dc_complete_object(const DcSpace *space, const bool *is_background, DcLabels *labels, int number);
