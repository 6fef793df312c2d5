/* The plate's angle while every marker is hidden, from the object itself. */
#pragma once
#include "dataset-tools/objects/turntable/angles.h"

/* Corrects the frames that dc_angles_solve could not measure, and marks them as `followed`. `stems` has each
 * frame's view, or NULL where it has none. A gap stays as it is if the object does not tell the turn. */
bool dc_angles_fill_gaps(DcPlateFrame *frames, int count, const DcPlate *plate, const char *const *stems,
                         GError **error);
