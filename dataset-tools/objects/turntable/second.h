/* A second, sharper colour camera beside the RGB-D one. */
#pragma once
#include "dataset-tools/objects/turntable/plate.h"
#include "dataset-tools/objects/views.h"
#include "lib/camera/calibration.h"

typedef struct {
    DcDataset *pictures; /* each has a time, on the RGB-D camera's clock */
    DcLens lens;
    DcCameraPose pose; /* from the RGB-D camera's colour frame to this one's */
} DcSecondCamera;

/* `folder` is a dataset folder with times, or holds pictures that are named by their time in seconds.
 * `calibration` is a stereo calibration of the pair: see docs/objects.md. */
bool dc_second_camera_open(DcSecondCamera *second, const char *folder, const char *calibration,
                           double clock_offset, GError **error);
void dc_second_camera_clear(DcSecondCamera *second);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcSecondCamera, dc_second_camera_clear)

/* The mask as that camera sees it, once the plate has turned on by `turn` radians. */
DcImage *dc_second_camera_mask(const DcSecondCamera *second, const DcLens *lens, const DcPlate *plate,
                               const DcCrop *crop, double turn);
