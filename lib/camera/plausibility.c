/* What a calibration may say. The Kinect's ranges lie well outside those of published calibrations. */
#include "lib/camera/calibration.h"

#include <math.h>

enum { MAX_SIDE = 8192 };

static bool within(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool check_lens(const DcLens *lens, const char *name, GError **error)
{
    const DcIntrinsics *k = &lens->intrinsics;
    if (!within(lens->width, 2, MAX_SIDE) || !within(lens->height, 2, MAX_SIDE))
        return dc_fail(error, DC_ERROR_FORMAT, "the %s image is %dx%d; a side must be 2 to %d pixels", name,
                       lens->width, lens->height, MAX_SIDE);
    if (!within(k->fx / lens->width, 0.15, 20) || !within(k->fy / k->fx, 0.7, 1.4))
        return dc_fail(
            error, DC_ERROR_FORMAT,
            "the %s focal lengths, %g and %g, do not suit an image %d wide; they must be in pixels", name,
            k->fx, k->fy, lens->width);
    if (!within(k->cx, 0, lens->width) || !within(k->cy, 0, lens->height))
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the %s centre, (%g, %g), is outside the %dx%d image; was it made at another size?",
                       name, k->cx, k->cy, lens->width, lens->height);
    for (int i = 0; i < 5; i++)
        if (!within(lens->distortion[i], -1000, 1000))
            return dc_fail(error, DC_ERROR_FORMAT, "the %s distortion has the term %g, which no lens has",
                           name, lens->distortion[i]);
    return true;
}

static bool is_rotation(const double r[9])
{
    for (size_t i = 0; i < 9; i += 3)
        for (size_t j = 0; j < 9; j += 3)
            if (!within(r[i] * r[j] + r[i + 1] * r[j + 1] + r[i + 2] * r[j + 2] - (i == j), -0.01, 0.01))
                return false;
    return r[0] * (r[4] * r[8] - r[5] * r[7]) - r[1] * (r[3] * r[8] - r[5] * r[6]) +
               r[2] * (r[3] * r[7] - r[4] * r[6]) >
           0;
}

static double baseline_mm(const DcCameraPose *pose)
{
    return 1000 * hypot(hypot(pose->translation[0], pose->translation[1]), pose->translation[2]);
}

static bool has_kinect_size(const DcLens *lens)
{
    return lens->width == DC_KINECT_WIDTH && lens->height == DC_KINECT_HEIGHT;
}

bool dc_calibration_check(const DcCalibration *calibration, GError **error)
{
    const DcDisparity *disparity = &calibration->disparity;
    if (!check_lens(&calibration->color, "colour", error) || !check_lens(&calibration->depth, "depth", error))
        return false;
    if (calibration->pose.origin == DC_ORIGIN_FACTORY &&
        !(has_kinect_size(&calibration->color) && has_kinect_size(&calibration->depth)))
        return dc_fail(error, DC_ERROR_FORMAT, "the factory registration is for images of 640x480 only");
    if (!is_rotation(calibration->pose.rotation))
        return dc_fail(error, DC_ERROR_FORMAT, "the matrix between the cameras is not a rotation");
    if (!within(baseline_mm(&calibration->pose), 0, 1000))
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the cameras are %.1f m apart; the translation is probably not in metres",
                       baseline_mm(&calibration->pose) / 1000);
    if (!disparity->is_mm && (!within(disparity->c0, 0.1, 100) || !within(disparity->c1, -1, -1e-6)))
        return dc_fail(
            error, DC_ERROR_FORMAT,
            "the disparity model (c0 %g, c1 %g) does not give distances that grow with the raw value",
            disparity->c0, disparity->c1);
    return true;
}

/* How far the farthest of the image's corners moves, in pixels. */
static double corner_distortion(const DcLens *lens)
{
    const DcIntrinsics *k = &lens->intrinsics;
    double worst = 0;
    for (int corner = 0; corner < 4; corner++) {
        double u = corner & 1 ? lens->width - 1 : 0, v = corner & 2 ? lens->height - 1 : 0, pixel[2];
        dc_lens_project(lens, (u - k->cx) / k->fx, (v - k->cy) / k->fy, pixel);
        worst = fmax(worst, hypot(pixel[0] - u, pixel[1] - v));
    }
    return worst;
}

static double focal_error(const DcLens *lens, const DcLens *usual)
{
    return fmax(fabs(lens->intrinsics.fx / usual->intrinsics.fx - 1),
                fabs(lens->intrinsics.fy / usual->intrinsics.fy - 1));
}

static bool check_kinect_lens(DcLens lens, const DcLens *usual, const char *name, GError **error)
{
    const DcIntrinsics *k = &lens.intrinsics;
    if (!dc_lens_resize(&lens, DC_KINECT_WIDTH, DC_KINECT_HEIGHT))
        return dc_fail(error, DC_ERROR_FORMAT, "the %s image is %dx%d, so this is not from a Kinect v1", name,
                       lens.width, lens.height);
    if (focal_error(&lens, usual) > 0.15)
        return dc_fail(
            error, DC_ERROR_FORMAT,
            "the %s focal lengths are %.0f and %.0f pixels, and a Kinect's are near %.0f; probably "
            "the board was never tilted, or this is another camera",
            name, k->fx, k->fy, usual->intrinsics.fx);
    if (hypot(k->cx - usual->intrinsics.cx, k->cy - usual->intrinsics.cy) > 60)
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the %s centre, (%.0f, %.0f), is far from the middle of the image; probably the board "
                       "stayed in one part of the view",
                       name, k->cx, k->cy);
    if (corner_distortion(&lens) > 80)
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the %s distortion moves a corner by %.0f pixels; probably the board never came near "
                       "the corners of the view",
                       name, corner_distortion(&lens));
    return true;
}

static bool check_kinect_pose(const DcCameraPose *pose, GError **error)
{
    const double *r = pose->rotation;
    double degrees = acos(fmin(1, (r[0] + r[4] + r[8] - 1) / 2)) * 180 / M_PI;
    if (!within(baseline_mm(pose), 12, 45))
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the cameras are %.1f mm apart, and a Kinect's are about 25; probably the size of the "
                       "board's squares is wrong, or the board moved between colour and depth",
                       baseline_mm(pose));
    if (pose->translation[0] >= 0)
        return dc_fail(error, DC_ERROR_FORMAT,
                       "the colour camera is on the wrong side of the depth camera; probably the pose is "
                       "inverted or the images are mirrored");
    if (degrees > 5)
        return dc_fail(
            error, DC_ERROR_FORMAT,
            "the cameras are turned by %.1f degrees, and a Kinect's by under 2; probably colour and "
            "depth do not show the same views",
            degrees);
    return true;
}

bool dc_calibration_check_kinect(const DcCalibration *calibration, GError **error)
{
    DcCalibration usual = dc_calibration_nominal();
    if (!dc_calibration_check(calibration, error) ||
        !check_kinect_lens(calibration->color, &usual.color, "colour", error) ||
        !check_kinect_lens(calibration->depth, &usual.depth, "depth", error))
        return false;
    if (calibration->disparity.is_mm)
        return dc_fail(error, DC_ERROR_FORMAT,
                       "this is for depth in millimetres, not for a Kinect's raw values");
    for (uint16_t raw = 600; raw <= 900; raw += 300) {
        double mm = dc_calibration_mm(calibration, raw), usual_mm = dc_calibration_mm(&usual, raw);
        if (!within(mm / usual_mm, 0.8, 1.25))
            return dc_fail(
                error, DC_ERROR_FORMAT,
                "raw depth %d would be %.0f mm, and on a Kinect it is about %.0f; probably the size "
                "of the board's squares is wrong",
                raw, mm, usual_mm);
    }
    return check_kinect_pose(&calibration->pose, error);
}

static char *lens_doubt(DcLens lens, const DcLens *usual, const char *name)
{
    if (lens.rms_px > 1)
        return g_strdup_printf("the %s lens was fitted with an error of %.2f pixels; a good fit is under 0.5",
                               name, lens.rms_px);
    if (dc_lens_resize(&lens, usual->width, usual->height) && focal_error(&lens, usual) > 0.05)
        return g_strdup_printf("the %s focal length, %.0f pixels, is far from the usual %.0f", name,
                               lens.intrinsics.fx, usual->intrinsics.fx);
    return NULL;
}

char *dc_calibration_doubt(const DcCalibration *calibration)
{
    DcCalibration usual = dc_calibration_nominal();
    char *doubt = lens_doubt(calibration->color, &usual.color, "colour");
    return doubt ? doubt : lens_doubt(calibration->depth, &usual.depth, "depth");
}
