/* Calibrated pairs from a Kinect or a replayed recording. A thread of its own reads the camera, and opens it
 * again whenever it comes back. All functions are thread-safe.
 *
 *     g_autoptr(DcSource) source = dc_source_start(&(DcSourceOptions){.spool = spool, .queue = 1}, error);
 *     g_autoptr(DcFrame) frame = source ? dc_source_wait(source, error) : NULL;
 *
 * Under fakenect, standard output goes to standard error until the source is freed. */
#pragma once
#include "collector/device/frame.h"
#include "collector/device/trouble.h"
#include "collector/device/units.h"

typedef struct {
    const char *spool;                /* where units' calibrations are kept; NULL for the factory's alone */
    const DcCalibration *calibration; /* merged over the unit's own; may be NULL */
    int device;                       /* which Kinect, from 0 */
    int queue;                        /* as for dc_source_set_queue() */
} DcSourceOptions;

typedef enum {
    DC_SOURCE_STARTING,
    DC_SOURCE_LIVE,
    DC_SOURCE_TROUBLE, /* it keeps trying */
    DC_SOURCE_ENDED,   /* the recording is over */
} DcSourceState;

typedef struct {
    DcSourceState state;
    const DcTrouble *trouble; /* in DC_SOURCE_TROUBLE */
    bool is_replay, has_worked;
    char unit[DC_UNIT_NAME_SIZE]; /* once it has worked */
    double tilt;                  /* degrees; NAN where the motor cannot be used */
} DcSourceStatus;

typedef struct DcSource DcSource;

/* Fails only for a damaged recording or an implausible calibration; a missing camera is a state. */
DcSource *dc_source_start(const DcSourceOptions *options, GError **error);
void dc_source_free(DcSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSource, dc_source_free)

/* The descriptor of the program's real standard output. */
int dc_source_output(const DcSource *source);

DcSourceStatus dc_source_status(DcSource *source);
/* libfreenect's messages from the last failure. Free with g_free. */
char *dc_source_log(DcSource *source);

/* The newest pair; NULL while the camera is away. A recording's last pair stays. */
DcFrame *dc_source_latest(DcSource *source);

/* Empties the queue, and from now on keeps up to `capacity` pairs in it. When it is full a camera's oldest
 * pair is dropped, and a recording waits. */
void dc_source_set_queue(DcSource *source, int capacity);
/* The oldest queued pair, or NULL if none comes within a tenth of a second. */
DcFrame *dc_source_next(DcSource *source);
/* For commands: waits for a queued pair, also through an unplugging, which it reports. Fails with the cause
 * and the cure if the camera does not start; with DC_ERROR_NOT_FOUND at the end of a recording; and after
 * Ctrl+C, where dc_interrupt_catch() was called. */
DcFrame *dc_source_wait(DcSource *source, GError **error);

void dc_source_set_tilt(DcSource *source, double degrees);
/* Call after changing what is kept for the unit. */
void dc_source_recalibrate(DcSource *source);
