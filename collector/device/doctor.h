/* Tries the camera for a moment and says what is wrong with it. */
#pragma once
#include "collector/device/source.h"

/* Returns {"works", "model", "replay", "troubles": [...], "messages"}, and if it works also
 * "frames_per_second", "tilts", "unit" and "calibration". Troubles of a camera that works are only advice. */
json_t *dc_doctor(const DcSourceOptions *options, GError **error);
