/* A stand-in for libfreenect with a Kinect attached, for what fakenect cannot do. It keeps the camera's time:
 * both streams run at their own rates on a clock that wraps after a second, and a frame that is not
 * collected within one period is lost.
 *
 * FREENECT_DOUBLE names a folder. Its `recording` is the fakenect recording to show, if any; tilts are
 * appended to its `tilts`; and its `state`, which may change at any time, holds one of these words:
 *
 *     absent                            unplugged
 *     denied, busy, no-interface        opening fails with the library's message
 *     firmware                          as 0.7.5 with a model 1473: opening fails if the motor is selected
 *     firmware-0.5                      as 0.5.3 with that model: it opens, but reports no gravity
 *     stutter                           the first opening fails, and leaves the camera claimed
 *     bandwidth                         streams start with a warning, and no frame comes
 *     packet-loss, lossy                every frame is lost, without a word; or every third depth frame */
#include "tests/freenect-double/unit.h"

#include <stdio.h>

enum { TICKS_PER_MICROSECOND = 60 };

typedef struct {
    double period, phase; /* ticks */
    GPtrArray *frames;    /* NULL while stopped */
    gint64 next;
    freenect_depth_cb deliver;
} Stream;

struct _freenect_device {
    freenect_context *context;
    void *user;
    Stream depth, video;
    gint64 started_at;
    gboolean has_motor;
    freenect_raw_tilt_state tilt;
};

struct _freenect_context {
    freenect_log_cb log;
    freenect_device_flags selected;
    freenect_device *device;
    int openings;
};

static char *control_path(const char *name)
{
    return g_build_filename(g_getenv("FREENECT_DOUBLE"), name, NULL);
}

static gboolean is(const char *state)
{
    g_autofree char *path = control_path("state");
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(g_strstrip(text), state);
}

static int fail(freenect_context *context, const char *message)
{
    context->log(context, FREENECT_LOG_ERROR, message);
    return -1;
}

int freenect_init(freenect_context **ctx, freenect_usb_context *usb_ctx)
{
    *ctx = g_new0(freenect_context, 1);
    (*ctx)->selected = FREENECT_DEVICE_MOTOR | FREENECT_DEVICE_CAMERA;
    return 0;
}

int freenect_shutdown(freenect_context *ctx)
{
    g_assert(!ctx->device);
    g_free(ctx);
    return 0;
}

void freenect_set_log_level(freenect_context *ctx, freenect_loglevel level)
{
}

void freenect_set_log_callback(freenect_context *ctx, freenect_log_cb cb)
{
    ctx->log = cb;
}

void freenect_select_subdevices(freenect_context *ctx, freenect_device_flags subdevs)
{
    ctx->selected = subdevs;
}

int freenect_num_devices(freenect_context *ctx)
{
    return !is("absent");
}

int freenect_open_device(freenect_context *ctx, freenect_device **dev, int index)
{
    gboolean wants_motor = (ctx->selected & FREENECT_DEVICE_MOTOR) != 0;
    if (is("absent") || index > 0)
        return -1;
    if (is("denied"))
        return fail(ctx, "Could not open camera: -3\n");
    if (is("busy") || ctx->device)
        return fail(ctx, "Failed to claim camera interface: LIBUSB_ERROR_BUSY\n");
    if (is("no-interface"))
        return fail(ctx, "Failed to claim camera interface: LIBUSB_ERROR_NOT_FOUND\n");
    if (is("firmware") && wants_motor)
        return fail(ctx, "upload_firmware: failed to find firmware file.\n");
    *dev = ctx->device = g_new(freenect_device, 1);
    **dev = (freenect_device){
        .context = ctx,
        .depth = {.period = 2002155},
        .video = {.period = 2000287.5, .phase = 810559},
        .started_at = g_get_monotonic_time(),
        .has_motor = wants_motor,
        .tilt = {.accelerometer_y = is("firmware-0.5") ? 0 : FREENECT_COUNTS_PER_G},
    };
    if (is("stutter") && ctx->openings++ == 0)
        return fail(ctx, "freenect_camera_init(): Failed to fetch registration pad info for device\n");
    return 0;
}

int freenect_close_device(freenect_device *dev)
{
    freenect_stop_depth(dev);
    freenect_stop_video(dev);
    dev->context->device = NULL;
    g_free(dev);
    return 0;
}

void freenect_set_user(freenect_device *dev, void *user)
{
    dev->user = user;
}

void *freenect_get_user(freenect_device *dev)
{
    return dev->user;
}

void freenect_set_depth_callback(freenect_device *dev, freenect_depth_cb cb)
{
    dev->depth.deliver = cb;
}

void freenect_set_video_callback(freenect_device *dev, freenect_video_cb cb)
{
    dev->video.deliver = cb;
}

freenect_frame_mode freenect_find_depth_mode(freenect_resolution res, freenect_depth_format fmt)
{
    return (freenect_frame_mode){.is_valid =
                                     res == FREENECT_RESOLUTION_MEDIUM && fmt == FREENECT_DEPTH_11BIT};
}

freenect_frame_mode freenect_find_video_mode(freenect_resolution res, freenect_video_format fmt)
{
    return (freenect_frame_mode){.is_valid = res == FREENECT_RESOLUTION_MEDIUM && fmt == FREENECT_VIDEO_RGB};
}

int freenect_set_depth_mode(freenect_device *dev, const freenect_frame_mode mode)
{
    return mode.is_valid ? 0 : -1;
}

int freenect_set_video_mode(freenect_device *dev, freenect_frame_mode mode)
{
    return mode.is_valid ? 0 : -1;
}

static int start(freenect_device *device, Stream *stream)
{
    if (is("bandwidth"))
        fail(device->context, "Failed to submit isochronous transfer 0: -1\n");
    g_autofree char *recording = control_path("recording");
    stream->frames = unit_frames(recording, stream == &device->depth);
    device->started_at = g_get_monotonic_time();
    return 0;
}

int freenect_start_depth(freenect_device *dev)
{
    return start(dev, &dev->depth);
}

int freenect_start_video(freenect_device *dev)
{
    /* The library handles events while it waits for the camera's answers. */
    int result = start(dev, &dev->video);
    for (int event = 0; result == 0 && event < 2; event++)
        freenect_process_events_timeout(dev->context, NULL);
    return result;
}

int freenect_stop_depth(freenect_device *dev)
{
    g_clear_pointer(&dev->depth.frames, g_ptr_array_unref);
    return 0;
}

int freenect_stop_video(freenect_device *dev)
{
    g_clear_pointer(&dev->video.frames, g_ptr_array_unref);
    return 0;
}

static double due(const Stream *stream)
{
    return stream->phase + (double)stream->next * stream->period;
}

int freenect_process_events_timeout(freenect_context *ctx, struct timeval *timeout)
{
    freenect_device *device = ctx->device;
    if (is("absent"))
        return fail(ctx, "USB camera marked dead, stopping streams\n");
    Stream *stream = due(&device->depth) <= due(&device->video) ? &device->depth : &device->video;
    double ticks = due(stream),
           now = (double)(g_get_monotonic_time() - device->started_at) * TICKS_PER_MICROSECOND;
    gint64 number = stream->next++;
    if (ticks > now)
        g_usleep((gulong)((ticks - now) / TICKS_PER_MICROSECOND));
    if (is("packet-loss") || is("bandwidth"))
        return 0;
    if (is("lossy") && stream == &device->depth && number % 3 == 2)
        fail(ctx, "[Stream 70] Lost too many packets, resyncing...\n");
    else if (now - ticks < stream->period)
        stream->deliver(device,
                        (void *)g_bytes_get_data(stream->frames->pdata[number % stream->frames->len], NULL),
                        (uint32_t)((gint64)ticks - (gint64)TICKS_PER_MICROSECOND * G_USEC_PER_SEC));
    return 0;
}

freenect_registration freenect_copy_registration(freenect_device *dev)
{
    g_autofree char *recording = control_path("recording");
    return unit_registration(recording);
}

int freenect_destroy_registration(freenect_registration *reg)
{
    g_free(reg->raw_to_mm_shift);
    g_free(reg->depth_to_rgb_shift);
    g_free(reg->registration_table);
    return 0;
}

int freenect_update_tilt_state(freenect_device *dev)
{
    return dev->has_motor ? 0 : -1;
}

freenect_raw_tilt_state *freenect_get_tilt_state(freenect_device *dev)
{
    return &dev->tilt;
}

double freenect_get_tilt_degs(freenect_raw_tilt_state *state)
{
    return state->tilt_angle / 2.0;
}

int freenect_set_tilt_degs(freenect_device *dev, double angle)
{
    g_autofree char *path = control_path("tilts");
    FILE *tilts = fopen(path, "ae");
    g_assert(tilts && dev->has_motor);
    fprintf(tilts, "%g\n", angle);
    return fclose(tilts);
}
