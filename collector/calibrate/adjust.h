/* Levenberg-Marquardt for parameters that all views share plus a pose for each view. A view's residuals
 * depend on no other pose, so the poses are eliminated one by one and time grows with the views linearly. */
#pragma once
#include <stdbool.h>

enum { DC_POSE_PARAMETERS = 6, DC_MAX_SHARED = 32, DC_MAX_RESIDUALS = 4096 };

typedef struct {
    int shared_count, view_count;
    double *shared;
    double (*poses)[DC_POSE_PARAMETERS];
    /* For each shared parameter, what is expected of it before any view is seen. */
    const double *prior_means, *prior_deviations;
    /* Writes residuals in standard deviations, and returns their number. */
    int (*residuals)(const void *data, int view, const double *shared, const double *pose, double *residuals);
    const void *data;
} DcAdjustment;

/* Improves the parameters in place, and gives each shared one's standard deviation. False if the views
 * leave the parameters undetermined. */
bool dc_adjust(const DcAdjustment *problem, double *deviations);
