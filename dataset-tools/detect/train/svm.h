/* A linear model fitted by dual coordinate descent (Hsieh et al., 2008) on dense 8-bit examples, which can
 * come and go between solutions without losing the work done.
 *
 * The weights are prior + metric * sum(alpha example). They minimise |weights - prior|^2 / (2 metric) +
 * sum(cost loss^2 / 2), where the loss is the hinge, max(0, 1 - target score), or for regression, target -
 * score. Without the square, a class that is hard to tell from its hardest negatives gets weights of zero. */
#pragma once
#include "lib/core/random.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int8_t *values; /* owned by the caller */
    float target;   /* 1 or -1, except in regression */
    float cost;
    float alpha;
    float norm;  /* from dc_svm_norm */
    float score; /* when it was last looked at */

    /* For the caller. */
    uint64_t key;
    int scene;
} DcExample;

typedef struct {
    size_t length;
    const float *metric;
    float *weights;
    bool regression;
    GArray *examples; /* of DcExample */
    DcRandom random;
} DcSvm;

/* `metric` must outlive it. A NULL `prior` is zero. */
DcSvm *dc_svm_new(size_t length, const float *metric, const float *prior);
/* Shares the examples' values. */
DcSvm *dc_svm_copy(const DcSvm *svm);
void dc_svm_free(DcSvm *svm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSvm, dc_svm_free)

static inline DcExample *dc_svm_example(const DcSvm *svm, guint index)
{
    return &g_array_index(svm->examples, DcExample, index);
}

/* Both are thread-safe while the model does not change. */
float dc_svm_norm(const DcSvm *svm, const int8_t *values);
float dc_svm_score(const DcSvm *svm, const int8_t *values);

/* Its `alpha` is where the next solution starts from. */
void dc_svm_add(DcSvm *svm, DcExample example);
/* The last example takes its place. */
void dc_svm_remove(DcSvm *svm, guint index);

/* Stops when the duality gap is below about `tolerance` of the weights' norm. */
void dc_svm_solve(DcSvm *svm, double tolerance);
