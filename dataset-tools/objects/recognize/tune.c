/* Choosing the blocks' weights. With few objects to a category, colour misleads; between like objects, it is
 * all there is. A least-squares classifier on a sample of the training views stands in for the real one,
 * because one inverse gives its answers with each group held out: for the group G and K' = (K + ridge)^-1,
 * they fall short of the targets by K'[G,G]^-1 (K' Y)[G]. */
#include "dataset-tools/objects/recognize/classifier.h"

#include <math.h>

enum { SAMPLE = 256, MAX_SAMPLE = 640, MIN_OF_GROUP = 2, SWEEPS = 2 };
static const float ridge = 0.05f, start_weight = 0.25f, stride = 4;

typedef struct {
    int count, class_count;
    DcLabelled *views;
    float *shares;
    DcMatrix *targets;               /* classes by views */
    DcMatrix *pairs[DC_BLOCK_COUNT]; /* dot products, or for the Gaussian kernel, squared distances */
    bool gaussian;
} Tuner;

/* The same number from each group, evenly spread. Of a large set, only every so many classes. */
static GArray *sample_rows(const DcTraining *training)
{
    int rows = training->features->rows, groups = 0;
    for (int i = 0; i < rows; i = dc_group_end(training->views, rows, i))
        groups++;
    int quota = MAX(SAMPLE / MAX(groups, 1), MIN_OF_GROUP), thinning = groups * quota / MAX_SAMPLE + 1;
    GArray *sample = g_array_new(false, false, sizeof(int));
    for (int first = 0, end; first < rows; first = end) {
        end = dc_group_end(training->views, rows, first);
        if (training->views[first].label % thinning == 0)
            dc_spread_rows(first, end, quota, sample);
    }
    return sample;
}

static DcMatrix *inverse_of(const DcMatrix *symmetric)
{
    g_autoptr(DcMatrix) whitener = dc_matrix_whitener(symmetric, 0);
    g_autoptr(DcMatrix) columns = dc_matrix_transpose(whitener);
    return dc_matrix_dots(columns, columns);
}

static DcMatrix *kernel_of(const Tuner *tuner, const float *weights)
{
    DcMatrix *kernel = dc_matrix_new(tuner->count, tuner->count);
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++)
        if (weights[block] > 0)
            dc_row_kernels()->add_scaled(kernel->values, tuner->pairs[block]->values, weights[block],
                                         kernel->rows * kernel->stride);
    for (int row = 0; row < tuner->count; row++) {
        float *values = dc_row(kernel, row);
        for (int i = 0; i <= row; i++)
            values[i] = 1 + (tuner->gaussian ? expf(-values[i]) : values[i]);
        values[row] += ridge / tuner->shares[row];
    }
    return kernel;
}

/* A smooth count of mistakes: near 0 for a view that its class wins clearly, and near 1 for one that it
 * loses. */
static double view_loss(const Tuner *tuner, int view, const float *shortfalls)
{
    const double sharpness = 8;
    double own = 0, rival = -INFINITY;
    for (int label = 0; label < tuner->class_count; label++) {
        double score = dc_row(tuner->targets, label)[view] - shortfalls[label];
        if (label == tuner->views[view].label)
            own = score;
        else
            rival = MAX(rival, score);
    }
    return tuner->shares[view] / (1 + exp(sharpness * (own - rival)));
}

/* For each view, with its group held out. Free with g_free. */
static double *held_out_losses(const Tuner *tuner, const float *weights)
{
    g_autoptr(DcMatrix) kernel = kernel_of(tuner, weights);
    g_autoptr(DcMatrix) inverse = inverse_of(kernel);
    g_autoptr(DcMatrix) duals = dc_matrix_dots(tuner->targets, inverse);
    double *losses = g_new(double, tuner->count);
    for (int first = 0, end; first < tuner->count; first = end) {
        end = dc_group_end(tuner->views, tuner->count, first);
        int size = end - first;
        g_autoptr(DcMatrix) own = dc_matrix_new(size, size);
        g_autoptr(DcMatrix) own_duals = dc_matrix_new(tuner->class_count, size);
        for (int i = 0; i < size; i++)
            memcpy(dc_row(own, i), dc_row(inverse, first + i) + first, size * sizeof(float));
        for (int label = 0; label < tuner->class_count; label++)
            memcpy(dc_row(own_duals, label), dc_row(duals, label) + first, size * sizeof(float));
        g_autoptr(DcMatrix) undo = inverse_of(own);
        g_autoptr(DcMatrix) shortfalls = dc_matrix_dots(undo, own_duals);
        for (int i = 0; i < size; i++)
            losses[first + i] = view_loss(tuner, first + i, dc_row(shortfalls, i));
    }
    return losses;
}

/* The views of an object err together, so a gain is judged by how it varies between objects: one that rests
 * on a pair of them is chance. */
static bool clearly_helps(const Tuner *tuner, const double *before, const double *after)
{
    const double least_gain = 1e-3, standard_errors = 2;
    double sum = 0, squares = 0, objects = 0, gain = 0;
    for (int i = 0; i < tuner->count; i++) {
        gain += (before[i] - after[i]) / tuner->count;
        if (i + 1 < tuner->count && tuner->views[i + 1].object == tuner->views[i].object)
            continue;
        sum += gain;
        squares += gain * gain;
        objects++;
        gain = 0;
    }
    double variance = (objects * squares - sum * sum) / MAX(objects - 1, 1);
    return sum > least_gain && sum * sum > standard_errors * standard_errors * variance;
}

/* Moves one weight at a time up or down, for as long as that clearly helps. */
static void search(const Tuner *tuner, float *weights)
{
    g_autofree double *best = held_out_losses(tuner, weights);
    for (int turn = 0; turn < SWEEPS * DC_BLOCK_COUNT; turn++) {
        float *weight = &weights[turn % DC_BLOCK_COUNT], before = *weight;
        for (int way = 0; before > 0 && way < 2 && *weight == before; way++) {
            for (int steps = 0; steps < 2; steps++) {
                float kept = *weight;
                *weight *= way ? stride : 1 / stride;
                g_autofree double *losses = held_out_losses(tuner, weights);
                if (!clearly_helps(tuner, best, losses)) {
                    *weight = kept;
                    break;
                }
                memcpy(best, losses, tuner->count * sizeof *best);
            }
        }
    }
}

void dc_tune_weights(const DcTraining *training, DcCues cues, bool gaussian, float weights[DC_BLOCK_COUNT])
{
    g_autoptr(GArray) rows = sample_rows(training);
    g_autoptr(DcMatrix) sample = dc_matrix_pick(training->features, (int *)rows->data, (int)rows->len);
    g_autoptr(DcMatrix) targets = dc_matrix_new(training->class_count, sample->rows);
    g_autofree DcLabelled *views = g_new(DcLabelled, rows->len);
    for (int i = 0; i < sample->rows; i++) {
        views[i] = training->views[g_array_index(rows, int, i)];
        dc_row(targets, views[i].label)[i] = 1;
    }
    g_autofree float *shares = dc_balance_views(views, sample->rows);
    Tuner tuner = {sample->rows, training->class_count, views, shares, targets, .gaussian = gaussian};
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++) {
        DcMatrix part = {sample->rows, dc_block_lengths[block], sample->stride,
                         sample->values + dc_block_start(block)};
        bool used = cues == DC_CUES_ALL || (cues == DC_CUES_SHAPE) == (block < DC_BLOCK_SIFT);
        weights[block] = used ? start_weight / (gaussian ? 4 : 1) : 0;
        tuner.pairs[block] = !used      ? NULL
                             : gaussian ? dc_matrix_distances(&part, &part)
                                        : dc_matrix_dots(&part, &part);
    }
    if (tuner.count)
        search(&tuner, weights);
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++)
        dc_matrix_free(tuner.pairs[block]);
}
