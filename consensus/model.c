#include "consensus/parameters.h"

const DcWorkerParameters dc_worker_prior = {
    .precision = {1, 1, 1, 1},
    .recall = 0.9f,
    .false_boxes = 0.1f,
    .slips = 1,
};

const DcClassParameters dc_class_prior = {
    .noise = {0.0016f, 0.0016f, 0.0016f, 0.0016f}, /* 4 pixels on a box of 100 */
    .share = 1,
    .faint_share = 0.2f,
    .slip_rate = 0.03f,
    .aspect_variance = 1,
};

static DcIds new_ids(void)
{
    return (DcIds){g_hash_table_new(NULL, NULL), 1};
}

int dc_ids_add(DcIds *ids, int id)
{
    int number = dc_ids_find(ids, id);
    if (!number) {
        number = ids->count++;
        g_hash_table_insert(ids->index, GINT_TO_POINTER(id), GINT_TO_POINTER(number));
    }
    return number;
}

DcCrowdModel *dc_crowd_model_new(void)
{
    DcCrowdModel *model = g_new0(DcCrowdModel, 1);
    model->references = 1;
    model->worker_ids = new_ids();
    model->class_ids = new_ids();
    model->confusions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    model->objects = 1;
    return model;
}

void dc_crowd_model_reset(DcCrowdModel *model)
{
    model->workers = g_renew(DcWorkerParameters, model->workers, model->worker_ids.count);
    for (int w = 0; w < model->worker_ids.count; w++) {
        model->workers[w] = dc_worker_prior;
        dc_worker_derive(&model->workers[w]);
    }
    model->classes = g_renew(DcClassParameters, model->classes, model->class_ids.count);
    for (int c = 0; c < model->class_ids.count; c++)
        model->classes[c] = dc_class_prior;
}

void dc_worker_derive(DcWorkerParameters *worker)
{
    for (DcKind kind = DC_KIND_PLAIN; kind <= DC_KIND_FAINT; kind++) {
        float chance = worker->recall * (kind == DC_KIND_FAINT ? DC_FAINT_VISIBILITY : 1);
        worker->log_miss[kind] = log1pf(-chance);
        worker->log_odds[kind] = logf(chance) - worker->log_miss[kind];
    }
    worker->log_odds[DC_KIND_FALSE] = logf(worker->false_boxes);
}

DcCrowdModel *dc_crowd_model_ref(DcCrowdModel *model)
{
    model->references++;
    return model;
}

void dc_crowd_model_unref(DcCrowdModel *model)
{
    if (--model->references > 0)
        return;
    g_hash_table_unref(model->worker_ids.index);
    g_hash_table_unref(model->class_ids.index);
    g_hash_table_unref(model->confusions);
    g_free(model->workers);
    g_free(model->classes);
    g_free(model);
}

DcWorkerTraits dc_crowd_model_worker(const DcCrowdModel *model, int worker)
{
    const DcWorkerParameters *known = &model->workers[dc_ids_find(&model->worker_ids, worker)];
    DcWorkerTraits traits = {
        .spread = DC_UNIT_LENGTH * sqrtf(dc_edges_sum(model->classes[0].noise / known->precision) / 4),
        .miss_rate = 1 - known->recall,
        .false_boxes = known->false_boxes,
    };
    for (int e = 0; e < 4; e++)
        traits.bias[e] = DC_UNIT_LENGTH * known->bias[e];
    return traits;
}

void dc_crowd_model_offset(const DcCrowdModel *model, double offset[4])
{
    DcEdges scale = dc_offset_scale(model, DC_EDGES_ALL(DC_UNIT_LENGTH));
    for (int e = 0; e < 4; e++)
        offset[e] = DC_UNIT_LENGTH * scale[e] * model->classes[0].offset[e];
}
