/* What the double's camera sees and carries. */
#pragma once
#include <glib.h>
#include <libfreenect.h>
#include <libfreenect_registration.h>

enum { WIDTH = 640, HEIGHT = 480 };

/* The depth or colour frames (GBytes) of the fakenect recording in `folder`, or else one synthetic frame. */
GPtrArray *unit_frames(const char *folder, gboolean depth);

/* From the folder's device.json, or else a warp that moves nothing. The tables are allocated but empty. */
freenect_registration unit_registration(const char *folder);
