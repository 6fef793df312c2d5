/* Pictures of detections and of models. */
#pragma once
#include "dataset-tools/detect/run.h"

/* The colour of the job with that number, as 0xRRGGBB and in a word. */
uint32_t dc_job_color(int job, const char **name);

/* Writes FOLDER/ID.jpg for each of `images` (int), with its detections that are confident for their job. */
bool dc_draw_detections(const DcDataset *dataset, const GArray *images, const GArray *detections,
                        const DcDetectJob *jobs, int job_count, const char *folder, GError **error);

/* The positive weights of one HOG feature of a component, as a stroke along each edge that they favour: the
 * root, and beside it the parts, outlined at their anchors. For any other feature, each cell's strongest
 * channel as a colour. */
DcImage *dc_draw_template(const DcModel *model, int component, DcFeature feature);
