/* Dataset folders made of a video's frames. Each is written whole or not at all. */
#pragma once
#include "dataset-tools/video/label/labels.h"

/* The `frames` (int) without labels and under their public ids, for the crowd. */
bool dc_export_frames(const DcVideoScene *scene, const GArray *frames, const char *path, GError **error);

typedef struct {
    int objects;
    size_t boxes;
} DcExportSummary;

/* All frames, with boxes and masks. Frames without a pose are unknown for every class. */
bool dc_export_labels(const DcVideoScene *scene, const DcLabels *labels, const char *path,
                      DcExportSummary *summary, GError **error);
