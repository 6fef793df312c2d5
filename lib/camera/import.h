/* Calibration files of other tools, told apart by content: RGBDemo, ROS camera_info, OpenCV (YAML, XML or
 * JSON), Open3D, fakenect's device.json, and our own. */
#pragma once
#include "lib/camera/calibration.h"

typedef enum { DC_LENS_BY_NAME, DC_LENS_COLOR, DC_LENS_DEPTH } DcLensRole;

/* Merges what the text says into `calibration`, and leaves the other parts. A file with one lens is for the
 * camera `role`, or else for the one that its camera_name or `name` mentions. */
bool dc_calibration_import_text(const char *name, const char *text, size_t length, DcLensRole role,
                                DcCalibration *calibration, GError **error);

/* The same for each of the NULL-ended `paths` in turn; "color=PATH" and "depth=PATH" give the role. */
bool dc_calibration_import(const char *const *paths, DcCalibration *calibration, GError **error);
