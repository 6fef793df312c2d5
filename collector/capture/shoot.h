/* From a frame to a shot in the spool. */
#pragma once
#include "collector/device/frame.h"
#include "collector/spool/spool.h"

/* `taken` is an array of DcView, those of earlier shots, and gains this one's. Returns the shot's record. */
json_t *dc_shoot(const DcSpool *spool, const DcFrame *frame, const char *scene, GArray *taken,
                 GError **error);
/* For a shot that was deleted. */
void dc_shoot_forget(GArray *taken, const char *id);
