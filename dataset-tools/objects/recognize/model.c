#include "dataset-tools/objects/recognize/model.h"

#include <math.h>

static GArray *all_rows(const DcMeasured *sample)
{
    GArray *rows = g_array_new(false, false, sizeof(int));
    for (int row = 0; row < (int)sample->views->len; row++)
        g_array_append_val(rows, row);
    return rows;
}

DcRecognizer *dc_recognizer_train(const DcMeasured *sample, bool instances, DcClassifierKind kind,
                                  DcCues cues, GError **error)
{
    g_autoptr(GArray) rows = all_rows(sample);
    g_autoptr(GArray) classes = g_array_new(false, false, sizeof(int));
    g_autofree DcLabelled *views = dc_measured_label(sample, rows, instances, classes);
    if (classes->len < 2) {
        dc_fail(error, DC_ERROR_NOT_FOUND, "%s has only one %s", sample->set->source,
                instances ? "object, so there is nothing to tell apart"
                          : "category; --instances tells its objects apart");
        return NULL;
    }
    DcRecognizer *model = g_new0(DcRecognizer, 1);
    const DcNames *names = instances ? &sample->set->instances : &sample->set->categories;
    model->labels = json_array();
    for (guint i = 0; i < classes->len; i++)
        json_array_append_new(model->labels, json_string(names->names[g_array_index(classes, int, i)]));
    g_autoptr(DcMatrix) features =
        dc_encoder_fit(&model->encoder, sample->measures, (int *)rows->data, (int)rows->len);
    DcTraining training = {features, views, (int)classes->len};
    float weights[DC_BLOCK_COUNT];
    dc_tune_weights(&training, cues, true, model->example_weights);
    if (kind == DC_LINEAR_SVM)
        dc_tune_weights(&training, cues, false, weights);
    else
        memcpy(weights, model->example_weights, sizeof weights);
    model->classifier = dc_classifier_train(kind, &training, weights);
    model->examples = dc_examples_choose(&training, model->example_weights);
    return model;
}

void dc_recognizer_label(const DcRecognizer *model, const DcMeasured *sample, json_t *answers)
{
    g_autoptr(GArray) rows = all_rows(sample);
    g_autoptr(DcMatrix) features =
        dc_encode(&model->encoder, sample->measures, (int *)rows->data, (int)rows->len);
    g_autoptr(DcMatrix) scores = dc_classifier_score(&model->classifier, features);
    for (int row = 0; row < scores->rows; row++) {
        g_autofree char *name = g_filename_display_name(dc_measured_view(sample, row)->stem);
        int best = dc_row_largest(scores, row);
        float score = dc_row(scores, row)[best];
        dc_row(scores, row)[best] = -INFINITY;
        int second = dc_row_largest(scores, row);
        json_t *known = model->examples ? json_boolean(dc_examples_include(
                                              model->examples, model->example_weights, features, row, best))
                                        : json_null();
        json_array_append_new(answers, json_pack("{ss sO so so sO so}", "view", name, "label",
                                                 json_array_get(model->labels, best), "known", known, "score",
                                                 dc_json_number(score), "second",
                                                 json_array_get(model->labels, second), "second_score",
                                                 dc_json_number(dc_row(scores, row)[second])));
    }
}
