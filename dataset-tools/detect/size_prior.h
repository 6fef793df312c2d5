/* What an object's size says about a detection (Janoch, section 4.3). */
#pragma once
#include "dataset-tools/detect/model.h"

typedef enum {
    DC_SIZE_OFF,
    DC_SIZE_PRUNE,    /* rejects boxes over 3 deviations from the class's mean size in metres */
    DC_SIZE_RESCORE,  /* equation 4 */
    DC_SIZE_APPARENT, /* prunes by size in pixels: the control */
    DC_SIZE_MODES,
} DcSizeMode;

/* "off", "prune", "rescore", "apparent", NULL */
extern const char *const dc_size_mode_names[DC_SIZE_MODES + 1];

static inline bool dc_size_mode_needs_depth(DcSizeMode mode)
{
    return mode == DC_SIZE_PRUNE || mode == DC_SIZE_RESCORE;
}

/* Of one or more values. A handful of them understate the spread, so it is drawn towards 30% of the mean. */
DcGaussian dc_gaussian_fit(const double *values, size_t count);

/* An unknown size, NAN, is never unlikely. */
bool dc_size_is_unlikely(DcGaussian prior, double size);

/* The logarithm of equation 4, which ranks alike and does not underflow. An unknown size counts as one
 * deviation from the mean. */
double dc_size_rescore(DcGaussian prior, double alpha, double score, double size);
