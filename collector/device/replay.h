/* Running under fakenect, which replays a recording in place of a camera. */
#pragma once
#include "lib/camera/calibration.h"

/* The recording's folder, or NULL for a real camera. */
const char *dc_replay_path(void);

/* fakenect exits or crashes on a damaged recording, so this looks first. */
bool dc_replay_check(const char *path, GError **error);

/* From the recording's device.json; nominal without one. */
bool dc_replay_calibration(const char *path, DcCalibration *calibration, GError **error);

/* fakenect prints on standard output, where our results go. This sends that to standard error until the
 * returned descriptor is given back. */
int dc_replay_divert_output(void);
void dc_replay_restore_output(int saved);
