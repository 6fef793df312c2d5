/* Why a Kinect does not work, and what to do about it, in a volunteer's words. */
#pragma once
#include "lib/core/json.h"

typedef struct {
    const char *id, *cause, *cure;
    const char *command; /* to paste into a terminal as part of the cure; may be NULL */
} DcTrouble;

typedef enum {
    DC_STAGE_OPENING,  /* it could not be opened */
    DC_STAGE_SILENT,   /* it opened, but no pairs come */
    DC_STAGE_VANISHED, /* it stopped while working */
} DcTroubleStage;

/* Judges by the USB buses and by libfreenect's messages in `log`. Never NULL. */
const DcTrouble *dc_trouble_find(DcTroubleStage stage, const char *log);

/* These do not stop the camera from working. */
extern const DcTrouble dc_trouble_no_tilt, dc_trouble_slow;

/* Cause, cure and command on lines of their own. Free with g_free. */
char *dc_trouble_text(const DcTrouble *trouble);
json_t *dc_trouble_json(const DcTrouble *trouble);
