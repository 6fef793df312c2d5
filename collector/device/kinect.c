#include "collector/device/kinect.h"

#include "collector/device/replay.h"

#include <libfreenect.h>
#include <libfreenect_registration.h>
#include <math.h>
#include <string.h>

/* Debian's fakenect replaces the library and lacks these two. */
#pragma weak freenect_copy_registration
#pragma weak freenect_destroy_registration

enum { MAX_LOG_BYTES = 4096, LIBUSB_INTERRUPTED = -10 };

struct DcKinect {
    freenect_context *context;
    freenect_device *device;
    bool has_motor, has_depth, has_video;
};

/* The library's log callback has no user pointer. */
static GString *current_log;

static void on_message(freenect_context *context G_GNUC_UNUSED, freenect_loglevel level G_GNUC_UNUSED,
                       const char *message)
{
    g_string_append(current_log, message);
    if (current_log->len > MAX_LOG_BYTES)
        g_string_erase(current_log, 0, (gssize)current_log->len - MAX_LOG_BYTES / 2);
}

static void on_depth(freenect_device *device, void *values, uint32_t timestamp)
{
    DcDepth *raw = dc_depth_new(DC_KINECT_WIDTH, DC_KINECT_HEIGHT);
    memcpy(raw->mm, values, sizeof *raw->mm * DC_KINECT_WIDTH * DC_KINECT_HEIGHT);
    dc_pairing_add_depth(freenect_get_user(device), raw, timestamp);
}

static void on_video(freenect_device *device, void *pixels, uint32_t timestamp)
{
    DcImage *color = dc_image_new(DC_KINECT_WIDTH, DC_KINECT_HEIGHT, 3);
    memcpy(color->pixels, pixels, (size_t)3 * DC_KINECT_WIDTH * DC_KINECT_HEIGHT);
    dc_pairing_add_color(freenect_get_user(device), color, timestamp);
}

static bool open_parts(DcKinect *kinect, int index, freenect_device_flags parts)
{
    freenect_select_subdevices(kinect->context, parts);
    if (freenect_open_device(kinect->context, &kinect->device, index) >= 0)
        return true;
    /* If the camera fails to give its registration, the library fails but leaves it claimed. */
    g_clear_pointer(&kinect->device, freenect_close_device);
    return false;
}

/* Later models reach their motor only through firmware, and without it some versions of the library refuse
 * the whole device. */
static bool open_device(DcKinect *kinect, int index)
{
    bool is_whole = open_parts(kinect, index, FREENECT_DEVICE_MOTOR | FREENECT_DEVICE_CAMERA);
    kinect->has_motor = is_whole && !dc_replay_path();
    return is_whole || open_parts(kinect, index, FREENECT_DEVICE_CAMERA);
}

bool dc_kinect_start(DcKinect *kinect, DcPairing *pairing)
{
    freenect_device *device = kinect->device;
    freenect_set_user(device, pairing);
    freenect_set_depth_callback(device, on_depth);
    freenect_set_video_callback(device, on_video);
    freenect_frame_mode depth = freenect_find_depth_mode(FREENECT_RESOLUTION_MEDIUM, FREENECT_DEPTH_11BIT);
    freenect_frame_mode video = freenect_find_video_mode(FREENECT_RESOLUTION_MEDIUM, FREENECT_VIDEO_RGB);
    if (freenect_set_depth_mode(device, depth) < 0 || freenect_set_video_mode(device, video) < 0)
        return false;
    kinect->has_depth = freenect_start_depth(device) >= 0;
    kinect->has_video = kinect->has_depth && freenect_start_video(device) >= 0;
    return kinect->has_video;
}

DcKinect *dc_kinect_open(int index, GString *log)
{
    freenect_context *context;
    current_log = log;
    if (freenect_init(&context, NULL) < 0)
        return NULL;
    DcKinect *kinect = g_new0(DcKinect, 1);
    kinect->context = context;
    freenect_set_log_callback(context, on_message);
    freenect_set_log_level(context, FREENECT_LOG_NOTICE);
    if (freenect_num_devices(context) > index && open_device(kinect, index))
        return kinect;
    dc_kinect_close(kinect);
    return NULL;
}

void dc_kinect_close(DcKinect *kinect)
{
    if (kinect->has_depth)
        freenect_stop_depth(kinect->device);
    if (kinect->has_video)
        freenect_stop_video(kinect->device);
    if (kinect->device)
        freenect_close_device(kinect->device);
    freenect_shutdown(kinect->context);
    g_free(kinect);
}

bool dc_kinect_pump(DcKinect *kinect)
{
    int result = freenect_process_events_timeout(kinect->context, &(struct timeval){.tv_usec = 100000});
    return result >= 0 || result == LIBUSB_INTERRUPTED;
}

bool dc_kinect_factory(DcKinect *kinect, DcFactory *factory)
{
    if (!freenect_copy_registration || !freenect_destroy_registration)
        return false;
    freenect_registration registration = freenect_copy_registration(kinect->device);
    const freenect_reg_info *r = &registration.reg_info;
    const freenect_zero_plane_info *plane = &registration.zero_plane_info;
    *factory = (DcFactory){
        .column = {r->dx_start, r->dxdx_start, r->dydx_start, r->dxdxdx_start, r->dydxdx_start,
                   r->dydydx_start, .xxx = r->ax, .yxx = r->cx, .yyx = r->dx, .yyy = r->bx},
        .row = {r->dy_start, r->dxdy_start, r->dydy_start, r->dxdxdy_start, r->dydxdy_start, r->dydydy_start,
                .xxx = r->ay, .yxx = r->cy, .yyx = r->dy, .yyy = r->by},
        .start_lines = registration.reg_pad_info.start_lines,
        .emitter_cm = plane->dcmos_emitter_dist,
        .color_cm = plane->dcmos_rcmos_dist,
        .reference_cm = plane->reference_distance,
        .reference_pixel_mm = plane->reference_pixel_size,
        .shift = registration.const_shift,
    };
    freenect_destroy_registration(&registration);
    return dc_factory_check(factory, NULL);
}

double dc_kinect_tilt(DcKinect *kinect)
{
    if (!kinect->has_motor || freenect_update_tilt_state(kinect->device) < 0)
        return NAN;
    /* Without its firmware a later model reports success, and no gravity. */
    freenect_raw_tilt_state *state = freenect_get_tilt_state(kinect->device);
    if (!state->accelerometer_x && !state->accelerometer_y && !state->accelerometer_z)
        return NAN;
    /* A moving motor reports no angle. */
    if (state->tilt_angle == INT8_MIN)
        return 0;
    return CLAMP(freenect_get_tilt_degs(state), -DC_KINECT_MAX_TILT, DC_KINECT_MAX_TILT);
}

void dc_kinect_set_tilt(DcKinect *kinect, double degrees)
{
    freenect_set_tilt_degs(kinect->device, CLAMP(degrees, -DC_KINECT_MAX_TILT, DC_KINECT_MAX_TILT));
}
