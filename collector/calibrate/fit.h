/* Fitting a Kinect's calibration to views of a board, without infrared images: corners fix the colour lens
 * and each view's plane, and the raw depth on those planes fixes the rest (after Herrera, Kannala and
 * Heikkilä, "Joint depth and color camera calibration with distortion correction", 2012). */
#pragma once
#include "collector/calibrate/views.h"

typedef struct {
    DcCalibration calibration; /* the parts that could not be fitted are nominal */
    int views, depth_views;    /* that were used */
    double rms_raw;            /* of the depth fit */
    const char *depth_problem; /* why only the colour lens was fitted, or NULL */
} DcFit;

/* An implausible or poorly determined result is refused with its likely cause. */
bool dc_calibration_fit(const DcViews *views, DcFit *fit, GError **error);
