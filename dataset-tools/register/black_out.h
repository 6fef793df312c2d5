/* Keeping depth out of the regions that were blacked out. A dataset does not list them, and the raw depth was
 * erased only where the calibration of that day placed them: under another, readings move back in. */
#pragma once
#include "lib/camera/registration.h"

/* One channel, not 0 where the picture is black and `old_depth`, which may be NULL, has no reading. NULL if
 * there is no such region. */
DcImage *dc_find_black_outs(const DcImage *grey, const DcDepth *old_depth);

/* Erases the readings of `depth` under the mask, and those of `raw` that land there. Returns whether
 * `raw` has changed. */
bool dc_erase_black_outs(const DcImage *mask, const DcRegistration *registration, DcDepth *raw,
                         DcDepth *depth);
