/* Filling the holes of a depth frame. Readings are never changed. Thread-safe. */
#pragma once
#include "lib/image/image.h"

typedef enum {
    DC_INPAINT_CURVATURE, /* Janoch, section 3.3 */
    DC_INPAINT_MEDIAN,    /* Lai et al., section VI */
} DcInpaintMethod;

/* "curvature", "median", NULL */
extern const char *const dc_inpaint_method_names[];

/* A frame without any reading is DC_ERROR_NOT_FOUND. */
DcDepth *dc_inpaint(const DcDepth *depth, DcInpaintMethod method, GError **error);
