#include "dataset-tools/detect/train/svm.h"

#include "dataset-tools/detect/kernels/kernels.h"

enum { MAX_EPOCHS = 60 };

DcSvm *dc_svm_new(size_t length, const float *metric, const float *prior)
{
    DcSvm *svm = g_new(DcSvm, 1);
    *svm =
        (DcSvm){.length = length, .metric = metric, .examples = g_array_new(FALSE, FALSE, sizeof(DcExample))};
    svm->weights = prior ? g_memdup2(prior, length * sizeof *prior) : g_new0(float, length);
    return svm;
}

DcSvm *dc_svm_copy(const DcSvm *svm)
{
    DcSvm *copy = dc_svm_new(svm->length, svm->metric, svm->weights);
    copy->regression = svm->regression;
    g_array_append_vals(copy->examples, svm->examples->data, svm->examples->len);
    return copy;
}

void dc_svm_free(DcSvm *svm)
{
    g_array_unref(svm->examples);
    g_free(svm->weights);
    g_free(svm);
}

float dc_svm_norm(const DcSvm *svm, const int8_t *values)
{
    const DcDetectKernels *kernels = dc_detect_kernels();
    g_autofree float *scaled = g_new0(float, svm->length);
    kernels->add_example(scaled, svm->metric, values, 1, svm->length);
    return kernels->dot(scaled, values, svm->length);
}

float dc_svm_score(const DcSvm *svm, const int8_t *values)
{
    return dc_detect_kernels()->dot(svm->weights, values, svm->length);
}

static void move_weights(DcSvm *svm, const DcExample *example, float step)
{
    if (step != 0)
        dc_detect_kernels()->add_example(svm->weights, svm->metric, example->values, step, svm->length);
}

void dc_svm_add(DcSvm *svm, DcExample example)
{
    move_weights(svm, &example, example.alpha);
    g_array_append_val(svm->examples, example);
}

void dc_svm_remove(DcSvm *svm, guint index)
{
    const DcExample *example = dc_svm_example(svm, index);
    move_weights(svm, example, -example->alpha);
    g_array_remove_index_fast(svm->examples, index);
}

/* Optimises one example's alpha and returns its share of the duality gap before that. `settled` says that it
 * rests at zero, far enough from the margin to be left alone for a while. */
static float visit(DcSvm *svm, DcExample *example, bool *settled)
{
    example->score = dc_svm_score(svm, example->values);
    float residual = example->target - example->score, softness = 1 / example->cost;
    float alpha = example->alpha + (residual - softness * example->alpha) / (example->norm + softness);
    float loss = residual;
    if (!svm->regression) {
        alpha = alpha * example->target > 0 ? alpha : 0;
        loss = residual * example->target > 0 ? residual : 0;
    }
    float gap = (example->cost * loss * loss + softness * example->alpha * example->alpha) / 2 -
                example->alpha * residual;
    *settled = !svm->regression && example->alpha == 0 && residual * example->target < -0.05f;
    move_weights(svm, example, alpha - example->alpha);
    example->alpha = alpha;
    return gap;
}

void dc_svm_solve(DcSvm *svm, double tolerance)
{
    guint count = svm->examples->len, active = count;
    g_autofree guint *order = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        order[i] = i;
    for (int epoch = 0; epoch < MAX_EPOCHS; epoch++) {
        bool all = active == count;
        double gap = 0, norm = 0;
        /* Draws without replacement from order[0 .. left), keeping settled examples after `active`. */
        for (guint left = active; left > 0; left--) {
            guint drawn = (guint)dc_random_below(&svm->random, left), index = order[drawn];
            order[drawn] = order[left - 1];
            bool settled;
            gap += visit(svm, dc_svm_example(svm, index), &settled);
            guint place = settled ? --active : left - 1;
            order[left - 1] = order[place];
            order[place] = index;
        }
        /* Detectors' scores start from -1. */
        for (guint i = 0; i < count; i++)
            norm += dc_svm_example(svm, i)->alpha * (dc_svm_example(svm, i)->score + !svm->regression);
        if (gap <= tolerance * norm) {
            if (all)
                return;
            active = count;
        }
    }
}
