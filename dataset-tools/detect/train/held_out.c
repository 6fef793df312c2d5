/* A detector scores its own training examples too well, which would make size look useless. So each component is
 * solved again without a third of the scenes, from the examples at hand, and scores that third. */
#include "dataset-tools/detect/size_prior.h"
#include "dataset-tools/detect/train/trainer.h"

enum { FOLDS = 3 };

typedef struct {
    double score, size, ranking;
    int object; /* -1 for a negative */
} HeldOut;

typedef struct {
    const DcTrainer *trainer;
    GHashTable *fold_of_scene; /* for the scenes with objects, which are dealt out evenly; holds the fold + 1 */
    GArray *scored[DC_MAX_COMPONENTS * FOLDS];
} Refits;

static int fold_of(const Refits *refits, int scene)
{
    int dealt = GPOINTER_TO_INT(g_hash_table_lookup(refits->fold_of_scene, GINT_TO_POINTER(scene)));
    return dealt ? dealt - 1 : (int)((unsigned)scene % FOLDS);
}

static bool refit(size_t index, int worker G_GNUC_UNUSED, void *data, GError **error G_GNUC_UNUSED)
{
    Refits *refits = data;
    const DcSvm *full = refits->trainer->learners[index / FOLDS].svm;
    int fold = (int)(index % FOLDS);
    g_autoptr(DcSvm) svm = dc_svm_copy(full);
    for (guint i = svm->examples->len; i-- > 0;)
        if (fold_of(refits, dc_svm_example(svm, i)->scene) == fold)
            dc_svm_remove(svm, i);
    dc_svm_solve(svm, 0.1);

    GArray *scored = refits->scored[index] = g_array_new(FALSE, FALSE, sizeof(HeldOut));
    for (guint i = 0; i < full->examples->len; i++) {
        const DcExample *example = dc_svm_example(full, i);
        if (fold_of(refits, example->scene) != fold || (example->target > 0 && example->object < 0))
            continue;
        HeldOut held = {dc_svm_score(svm, example->values), example->size, 0, example->object};
        g_array_append_val(scored, held);
    }
    return true;
}

static int compare_ranking(const void *a, const void *b)
{
    const HeldOut *first = a, *second = b;
    return (first->ranking < second->ranking) - (first->ranking > second->ranking);
}

/* The average precision with that alpha, or with NAN, of the plain scores. Sets the score of the best F1. */
static double rank(const DcTrainer *trainer, GArray *scored, double alpha, double *confident)
{
    const DcModel *model = trainer->model;
    HeldOut *all = (HeldOut *)scored->data;
    for (guint i = 0; i < scored->len; i++)
        all[i].ranking = isnan(alpha) ? all[i].score : dc_size_rescore(model->size, alpha, all[i].score, all[i].size);
    g_array_sort(scored, compare_ranking);
    g_autofree bool *seen = g_new0(bool, trainer->object_count);
    double hits = 0, misses = 0, precisions = 0, best_f1 = 0;
    for (guint i = 0; i < scored->len; i++) {
        misses += all[i].object < 0;
        if (all[i].object < 0 || seen[all[i].object])
            continue;
        seen[all[i].object] = true;
        hits++;
        precisions += hits / (hits + misses);
        double f1 = 2 * hits / (hits + misses + model->examples);
        if (f1 > best_f1) {
            best_f1 = f1;
            *confident = all[i].ranking;
        }
    }
    return precisions / model->examples;
}

void dc_trainer_calibrate(DcTrainer *trainer)
{
    DcModel *model = trainer->model;
    g_autoptr(GHashTable) folds = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < trainer->object_count; i++) {
        void *scene = GINT_TO_POINTER(trainer->objects[i].frame->scene);
        if (!g_hash_table_contains(folds, scene))
            g_hash_table_insert(folds, scene, GINT_TO_POINTER(g_hash_table_size(folds) % FOLDS + 1));
    }
    /* What stands when there are too few scenes to hold any out. */
    model->alpha = 0.9;
    model->confident[0] = -0.5;
    model->confident[1] = model->has_size ? dc_size_rescore(model->size, model->alpha, -0.5, NAN) : 0;
    if (g_hash_table_size(folds) < FOLDS)
        return;

    Refits refits = {.trainer = trainer, .fold_of_scene = folds};
    dc_parallel_for((size_t)model->component_count * FOLDS, refit, &refits, NULL);
    g_autoptr(GArray) scored = g_array_new(FALSE, FALSE, sizeof(HeldOut));
    for (int i = 0; i < model->component_count * FOLDS; i++) {
        g_autoptr(GArray) some = refits.scored[i];
        g_array_append_vals(scored, some->data, some->len);
    }
    rank(trainer, scored, NAN, &model->confident[0]);
    static const double alphas[] = {1, 0.98, 0.95, 0.92, 0.88, 0.83, 0.77, 0.7, 0.6, 0.5};
    double best = 0;
    for (size_t i = 0; model->has_size && i < G_N_ELEMENTS(alphas); i++) {
        double confident = 0, precision = rank(trainer, scored, alphas[i], &confident);
        if (precision > best) {
            best = precision;
            model->alpha = alphas[i];
            model->confident[1] = confident;
        }
    }
}
