#include "collector/device/source.h"

#include "collector/device/kinect.h"
#include "collector/device/replay.h"
#include "collector/waiting.h"

#include <math.h>

static const double SILENCE_SECONDS = 3, RETRY_SECONDS = 0.5;

struct DcSource {
    /* Fixed at the start. */
    char *spool;
    DcCalibration override, recorded;
    int device, saved_output;
    pthread_t thread;

    /* The camera's thread alone. */
    DcPairing *pairing;
    DcRegistration *registration;
    GString *log;
    double last_pair_at;

    /* Under `monitor`. */
    DcMonitor monitor;
    DcSourceStatus status;
    char *failure_log;
    DcFrame *latest;
    GQueue queue;
    guint capacity;
    double wanted_tilt;
    bool wants_calibration, is_stopping;
};

static void deliver(DcFrame *frame, void *data)
{
    DcSource *source = data;
    frame->registration = dc_registration_ref(source->registration);
    source->last_pair_at = dc_now();
    DC_HOLD(&source->monitor);
    while (source->status.is_replay && source->capacity > 0 && source->queue.length >= source->capacity &&
           !source->is_stopping)
        dc_monitor_wait(&source->monitor, 1);
    g_queue_push_tail(&source->queue, dc_frame_ref(frame));
    if (source->queue.length > source->capacity)
        dc_frame_unref(g_queue_pop_head(&source->queue));
    dc_frame_unref(source->latest);
    source->latest = frame;
    source->status.state = DC_SOURCE_LIVE;
    source->status.trouble = NULL;
    source->status.has_worked = true;
    dc_monitor_wake(&source->monitor);
}

static void calibrate(DcSource *source, const DcCalibration *own)
{
    char unit[DC_UNIT_NAME_SIZE];
    dc_unit_name(own, unit);
    DcCalibration calibration = *own;
    if (source->spool)
        dc_unit_recall(source->spool, unit, &calibration);
    dc_calibration_merge(&calibration, &source->override);
    dc_lens_resize(&calibration.color, DC_KINECT_WIDTH, DC_KINECT_HEIGHT);
    dc_lens_resize(&calibration.depth, DC_KINECT_WIDTH, DC_KINECT_HEIGHT);
    if (calibration.depth.width != DC_KINECT_WIDTH || calibration.depth.height != DC_KINECT_HEIGHT ||
        calibration.color.width != DC_KINECT_WIDTH || calibration.color.height != DC_KINECT_HEIGHT)
        calibration = *own;
    dc_registration_unref(source->registration);
    source->registration = dc_registration_new(&calibration);
    DC_HOLD(&source->monitor);
    g_strlcpy(source->status.unit, unit, sizeof unit);
}

/* Does what other threads asked for, outside the lock. False when it is time to stop. */
static bool serve_requests(DcSource *source, DcKinect *kinect, const DcCalibration *own)
{
    double tilt;
    bool wants_calibration;
    {
        DC_HOLD(&source->monitor);
        if (source->is_stopping)
            return false;
        tilt = isnan(source->status.tilt) ? NAN : source->wanted_tilt;
        wants_calibration = source->wants_calibration;
        if (!isnan(tilt))
            source->status.tilt = tilt;
        source->wanted_tilt = NAN;
        source->wants_calibration = false;
    }
    if (!isnan(tilt))
        dc_kinect_set_tilt(kinect, tilt);
    if (wants_calibration)
        calibrate(source, own);
    return true;
}

/* Reads an open camera until it fails, and says how. */
static DcTroubleStage stream(DcSource *source, DcKinect *kinect)
{
    DcFactory factory;
    DcCalibration own =
        dc_kinect_factory(kinect, &factory) ? dc_calibration_from_factory(&factory) : source->recorded;
    calibrate(source, &own);
    dc_pairing_resume(source->pairing, dc_now() - source->last_pair_at);
    double tilt = dc_kinect_tilt(kinect);
    {
        DC_HOLD(&source->monitor);
        source->status.tilt = tilt;
    }
    if (!dc_kinect_start(kinect, source->pairing))
        return DC_STAGE_OPENING;
    double opened_at = dc_now();
    while (serve_requests(source, kinect, &own) && dc_kinect_pump(kinect))
        if (!source->status.is_replay && dc_now() - fmax(opened_at, source->last_pair_at) > SILENCE_SECONDS)
            return DC_STAGE_SILENT;
    return DC_STAGE_VANISHED;
}

/* Publishes why the camera stopped, and waits a moment. False if it is not to be opened again. */
static bool report_stop(DcSource *source, DcTroubleStage stage)
{
    const DcTrouble *trouble = dc_trouble_find(stage, source->log->str);
    DC_HOLD(&source->monitor);
    DcSourceStatus *status = &source->status;
    status->state = status->is_replay ? DC_SOURCE_ENDED : DC_SOURCE_TROUBLE;
    status->tilt = NAN;
    dc_monitor_wake(&source->monitor);
    if (status->is_replay)
        return false;
    /* That nothing is found after an unplugging is no news. */
    if (!(status->trouble && status->has_worked && g_str_equal(trouble->id, "not_found")))
        status->trouble = trouble;
    g_free(source->failure_log);
    source->failure_log = g_utf8_make_valid(source->log->str, -1);
    g_clear_pointer(&source->latest, dc_frame_unref);
    for (double until = dc_now() + RETRY_SECONDS; !source->is_stopping && dc_now() < until;)
        dc_monitor_wait(&source->monitor, until - dc_now());
    return !source->is_stopping;
}

static void *run(void *data)
{
    DcSource *source = data;
    DcTroubleStage stage;
    do {
        g_string_truncate(source->log, 0);
        DcKinect *kinect = dc_kinect_open(source->device, source->log);
        stage = kinect ? stream(source, kinect) : DC_STAGE_OPENING;
        if (kinect)
            dc_kinect_close(kinect);
        dc_pairing_flush(source->pairing);
    } while (report_stop(source, stage));
    return NULL;
}

DcSource *dc_source_start(const DcSourceOptions *options, GError **error)
{
    const char *replay = dc_replay_path();
    DcCalibration recorded = dc_calibration_nominal();
    if ((options->calibration && !dc_calibration_check_kinect(options->calibration, error)) ||
        (replay && !(dc_replay_check(replay, error) && dc_replay_calibration(replay, &recorded, error))))
        return NULL;
    DcSource *source = g_new(DcSource, 1);
    *source = (DcSource){
        .spool = g_strdup(options->spool),
        .override = options->calibration ? *options->calibration : dc_calibration_nominal(),
        .recorded = recorded,
        .device = options->device,
        .saved_output = replay ? dc_replay_divert_output() : -1,
        .pairing = dc_pairing_new(deliver, source),
        .log = g_string_new(NULL),
        .monitor = DC_MONITOR_INIT,
        .status = {.is_replay = replay != NULL, .tilt = NAN},
        .capacity = options->queue,
        .wanted_tilt = NAN,
    };
    source->thread = dc_thread_start(run, source);
    return source;
}

void dc_source_free(DcSource *source)
{
    {
        DC_HOLD(&source->monitor);
        source->is_stopping = true;
        dc_monitor_wake(&source->monitor);
    }
    pthread_join(source->thread, NULL);
    dc_replay_restore_output(source->saved_output);
    g_queue_clear_full(&source->queue, (GDestroyNotify)dc_frame_unref);
    dc_frame_unref(source->latest);
    dc_pairing_free(source->pairing);
    dc_registration_unref(source->registration);
    g_string_free(source->log, TRUE);
    g_free(source->failure_log);
    g_free(source->spool);
    g_free(source);
}

int dc_source_output(const DcSource *source)
{
    return source->saved_output >= 0 ? source->saved_output : fileno(stdout);
}

DcSourceStatus dc_source_status(DcSource *source)
{
    DC_HOLD(&source->monitor);
    return source->status;
}

char *dc_source_log(DcSource *source)
{
    DC_HOLD(&source->monitor);
    return g_strdup(source->failure_log ? source->failure_log : "");
}

DcFrame *dc_source_latest(DcSource *source)
{
    DC_HOLD(&source->monitor);
    return source->latest ? dc_frame_ref(source->latest) : NULL;
}

void dc_source_set_queue(DcSource *source, int capacity)
{
    DC_HOLD(&source->monitor);
    g_queue_clear_full(&source->queue, (GDestroyNotify)dc_frame_unref);
    source->capacity = capacity;
    dc_monitor_wake(&source->monitor);
}

DcFrame *dc_source_next(DcSource *source)
{
    DC_HOLD(&source->monitor);
    if (source->queue.length == 0)
        dc_monitor_wait(&source->monitor, 0.1);
    if (source->status.is_replay)
        dc_monitor_wake(&source->monitor);
    return g_queue_pop_head(&source->queue);
}

static void fail_without_frames(const DcSourceStatus *status, GError **error)
{
    g_autofree char *text = status->trouble ? dc_trouble_text(status->trouble) : NULL;
    if (text)
        dc_fail(error, DC_ERROR_FAILED, "%s", text);
    else if (status->has_worked)
        dc_fail(error, DC_ERROR_NOT_FOUND, "the recording has ended");
    else
        dc_fail(error, DC_ERROR_FORMAT, "%s has no colour and depth frames within 20 ms of each other",
                dc_replay_path());
}

DcFrame *dc_source_wait(DcSource *source, GError **error)
{
    for (const DcTrouble *reported = NULL; !dc_shutdown_wait(0);) {
        /* Read first, so that the last pairs of a recording are not missed. */
        DcSourceStatus status = dc_source_status(source);
        DcFrame *frame = dc_source_next(source);
        if (frame)
            return frame;
        if (status.state == DC_SOURCE_ENDED || (status.trouble && !status.has_worked)) {
            fail_without_frames(&status, error);
            return NULL;
        }
        if (status.trouble && status.trouble != reported) {
            g_autofree char *text = dc_trouble_text(reported = status.trouble);
            dc_note("%s\nWaiting for it; press Ctrl+C to stop.", text);
        }
    }
    dc_fail(error, DC_ERROR_FAILED, "stopped");
    return NULL;
}

void dc_source_set_tilt(DcSource *source, double degrees)
{
    DC_HOLD(&source->monitor);
    source->wanted_tilt = CLAMP(degrees, -DC_KINECT_MAX_TILT, DC_KINECT_MAX_TILT);
}

void dc_source_recalibrate(DcSource *source)
{
    DC_HOLD(&source->monitor);
    source->wants_calibration = true;
}
