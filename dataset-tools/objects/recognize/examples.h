/* Telling an unknown object. A classifier's score cannot: it only says which class is nearest. So a model
 * keeps a few training views of each object or video, and for each class how far from those its views lie
 * when their own object or video is held out. A view that is further than that is unknown. */
#pragma once
#include "dataset-tools/objects/recognize/classifier.h"

/* A row for each example. */
DcMatrix *dc_examples_choose(const DcTraining *training, const float weights[DC_BLOCK_COUNT]);

/* Whether a row of `features` is near enough to an example of the class `label`. */
bool dc_examples_include(const DcMatrix *examples, const float weights[DC_BLOCK_COUNT],
                         const DcMatrix *features, int row, int label);

bool dc_examples_are_sound(const DcMatrix *examples);
