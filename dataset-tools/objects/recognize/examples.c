#include "dataset-tools/objects/recognize/examples.h"

#include "lib/core/compare.h"
#include "lib/core/random.h"

#include <math.h>

/* An example's columns: a digest of its features, its class, and the squared distance that it reaches. */
enum { DIGEST = 256, LABEL = DIGEST, REACH, COLUMNS };
enum { OF_EACH_GROUP = 16 };
static const double kept_share = 0.9; /* of the held-out views */

/* Adds each value to one of few sums, with a random sign, which keeps distances to within a few percent
 * (Charikar, Chen and Farach-Colton, 2002). Saved models depend on these signs. */
static void digest(const DcMatrix *features, int row, const float *weights, float sums[DIGEST])
{
    DcMatrix view = dc_matrix_slice(features, row, 1);
    g_autoptr(DcMatrix) weighed = dc_features_weigh(&view, weights);
    DcRandom random = {1};
    for (int i = 0; i < weighed->columns; i++)
        sums[i % DIGEST] += dc_random_below(&random, 2) ? weighed->values[i] : -weighed->values[i];
}

static double squared_distance(const float *a, const float *b)
{
    const DcRowKernels *kernels = dc_row_kernels();
    return (double)kernels->dot(a, a, DIGEST) + kernels->dot(b, b, DIGEST) - 2.0 * kernels->dot(a, b, DIGEST);
}

static GArray *choose_rows(const DcTraining *training)
{
    GArray *rows = g_array_new(false, false, sizeof(int));
    for (int first = 0, end; first < training->features->rows; first = end) {
        end = dc_group_end(training->views, training->features->rows, first);
        dc_spread_rows(first, end, OF_EACH_GROUP, rows);
    }
    return rows;
}

/* Of the values that are finite; `otherwise` if there are none. */
static double quantile(const double *values, int count, double share, double otherwise)
{
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, dc_compare_doubles);
    while (count > 0 && isinf(sorted[count - 1]))
        count--;
    return count ? sorted[(int)ceil(share * (count - 1))] : otherwise;
}

DcMatrix *dc_examples_choose(const DcTraining *training, const float weights[DC_BLOCK_COUNT])
{
    g_autoptr(GArray) rows = choose_rows(training);
    int count = (int)rows->len;
    DcMatrix *examples = dc_matrix_new(count, COLUMNS);
    g_autofree DcLabelled *views = g_new(DcLabelled, count);
    for (int i = 0; i < count; i++) {
        views[i] = training->views[g_array_index(rows, int, i)];
        digest(training->features, g_array_index(rows, int, i), weights, dc_row(examples, i));
        dc_row(examples, i)[LABEL] = (float)views[i].label;
    }
    g_autofree double *apart = g_new(double, count), *usual = g_new(double, count);
    for (int i = 0; i < count; i++) {
        apart[i] = INFINITY;
        for (int k = 0; k < count; k++)
            if (views[k].label == views[i].label && views[k].group != views[i].group)
                apart[i] = MIN(apart[i], squared_distance(dc_row(examples, i), dc_row(examples, k)));
    }
    /* Classes differ in their usual distance, but have too few groups to tell its spread, which they share.
     */
    double overall = quantile(apart, count, 0.5, G_MAXFLOAT);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && views[end].label == views[first].label)
            end++;
        double median = MAX(quantile(apart + first, end - first, 0.5, overall), 1e-3);
        for (int i = first; i < end; i++) {
            usual[i] = median;
            apart[i] /= median;
        }
    }
    double spread = quantile(apart, count, kept_share, 1);
    for (int i = 0; i < count; i++)
        dc_row(examples, i)[REACH] = (float)(usual[i] * MAX(spread, 1));
    return examples;
}

bool dc_examples_include(const DcMatrix *examples, const float weights[DC_BLOCK_COUNT],
                         const DcMatrix *features, int row, int label)
{
    _Alignas(32) float own[DIGEST] = {0};
    digest(features, row, weights, own);
    for (int i = 0; i < examples->rows; i++) {
        const float *example = dc_row(examples, i);
        if (example[LABEL] == (float)label && squared_distance(own, example) <= example[REACH])
            return true;
    }
    return false;
}

bool dc_examples_are_sound(const DcMatrix *examples)
{
    return examples->columns == COLUMNS;
}
