#include "collector/device/doctor.h"

#include "collector/device/usb.h"

#include <math.h>

enum { WATCHED_FRAMES = 45 };
static const double MOST_LOST = 0.2;

typedef struct {
    DcFrame *first;
    gint64 received, span; /* pairs that came, and that should have */
    DcSourceStatus status;
} Trial;

static Trial watch(DcSource *source)
{
    Trial trial = {0};
    while (trial.span < WATCHED_FRAMES) {
        trial.status = dc_source_status(source);
        g_autoptr(DcFrame) frame = dc_source_next(source);
        if (!frame && (trial.status.trouble || trial.status.state == DC_SOURCE_ENDED))
            break;
        if (!frame)
            continue;
        if (!trial.first)
            trial.first = dc_frame_ref(frame);
        trial.received++;
        trial.span = frame->number - trial.first->number + 1;
    }
    return trial;
}

json_t *dc_doctor(const DcSourceOptions *options, GError **error)
{
    DcSourceOptions queued = *options;
    queued.queue = WATCHED_FRAMES;
    g_autoptr(DcSource) source = dc_source_start(&queued, error);
    if (!source)
        return NULL;
    Trial trial = watch(source);
    g_autoptr(DcFrame) first = trial.first;
    const DcSourceStatus *status = &trial.status;
    g_autofree char *messages = dc_source_log(source);
    bool works = first && !status->trouble;
    json_t *troubles = json_array();
    json_t *report = json_pack("{sb ss? sb so ss}", "works", works, "model",
                               status->is_replay ? NULL : dc_usb_scan().model, "replay", status->is_replay,
                               "troubles", troubles, "messages", messages);
    if (status->trouble)
        json_array_append_new(troubles, dc_trouble_json(status->trouble));
    if (!works)
        return report;

    double share = (double)trial.received / (double)trial.span;
    if (share < 1 - MOST_LOST)
        json_array_append_new(troubles, dc_trouble_json(&dc_trouble_slow));
    if (isnan(status->tilt) && !status->is_replay)
        json_array_append_new(troubles, dc_trouble_json(&dc_trouble_no_tilt));
    g_autofree char *calibration = dc_calibration_describe(dc_registration_calibration(first->registration));
    json_object_update_new(report,
                           json_pack("{si sb ss ss}", "frames_per_second", (int)lround(30 * share), "tilts",
                                     !isnan(status->tilt), "unit", status->unit, "calibration", calibration));
    return report;
}
