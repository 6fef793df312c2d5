/* Merges one HIT under a fitted model, and says what one more answer would be worth. */
#include "consensus/methods.h"
#include "consensus/object.h"

enum { STEPS = 8 };
/* A box raises the expected F1 if its chance of being right is over half the F1, which is about 0.85. */
static const float MIN_CONFIDENCE = 0.43f;
/* The mean size of an error, in deviations. */
static const float MEAN_ERROR = 0.9f;
/* The share of faint objects that a maintainer would box. */
static const float FAINT_WANTED = 0.7f;
/* The weight of an IoU of 0.75, beside one of 0.5, in what an answer is worth. */
static const float STRICT_SHARE = 0.25f;

/* What decides whether a box is right. */
typedef struct {
    float plain, faint, spurious; /* chances of the kinds; they need not sum to 1 */
    float class_chance;
    DcEdges variance, noise; /* of the fused edges and of one worker's, relative to the box's lengths */
} Belief;

/* The logarithm of the IoU is about minus the sum of the edges' relative errors, which is heavy-tailed.
 * The true box is itself one person's opinion, so a worker's noise never averages away. */
static float overlap_chance(const Belief *belief, float min_iou)
{
    float loss = dc_edges_sum(dc_edges_sqrt(belief->variance + belief->noise));
    float ratio = MEAN_ERROR * loss / -logf(min_iou), squared = ratio * ratio;
    return 1 / (1 + squared * squared);
}

static float wanted_chance(const Belief *belief)
{
    return belief->plain + FAINT_WANTED * belief->faint;
}

static float confidence(const Belief *belief)
{
    return wanted_chance(belief) * belief->class_chance * overlap_chance(belief, 0.5f);
}

static DcVerdict verdict(const Belief *belief, int support)
{
    if (support == 1)
        return DC_VERDICT_ALONE;
    if (confidence(belief) >= MIN_CONFIDENCE)
        return DC_VERDICT_AGREED;
    float located = overlap_chance(belief, 0.5f);
    if (wanted_chance(belief) <= MIN(belief->class_chance, located))
        return DC_VERDICT_UNLIKELY;
    return belief->class_chance < located ? DC_VERDICT_UNNAMED : DC_VERDICT_BLURRED;
}

/* True boxes gained, less what a box costs, averaged over a loose and a strict overlap. */
static float worth(const Belief *belief)
{
    float cost = MIN_CONFIDENCE * (belief->plain + belief->faint + belief->spurious);
    float located =
        (1 - STRICT_SHARE) * overlap_chance(belief, 0.5f) + STRICT_SHARE * overlap_chance(belief, 0.75f);
    return MAX(0, wanted_chance(belief) * belief->class_chance * located - cost);
}

/* The part of the belief in which an average worker draws the object too. */
static Belief if_drawn(Belief belief, const DcCrowdModel *model)
{
    const DcWorkerParameters *next = &model->workers[0];
    belief.plain *= next->recall;
    belief.faint *= next->recall * DC_FAINT_VISIBILITY;
    belief.spurious = 0;
    belief.variance = belief.variance * belief.noise / (belief.variance + belief.noise);
    float other = 1 - belief.class_chance;
    belief.class_chance = 1 - other * other;
    return belief;
}

static float worth_of_answer(const Belief *belief, int support, const DcCrowdModel *model)
{
    Belief drawn = if_drawn(*belief, model), passed = *belief;
    passed.plain -= drawn.plain;
    passed.faint -= drawn.faint;
    return worth(&drawn) + (support > 1 ? worth(&passed) - worth(belief) : 0);
}

/* An object that nobody has drawn needs two more answers, so each earns half. The number of objects in
 * an image is taken to be geometric, so more are expected where more have been seen. */
static float worth_of_unseen(const DcPanel *panel, float seen, const DcCrowdModel *model)
{
    const DcClassParameters *any = &model->classes[0];
    float plain = (1 - any->faint_share) * expf(panel->log_miss[DC_KIND_PLAIN]);
    float faint = any->faint_share * expf(panel->log_miss[DC_KIND_FAINT]);
    float objects = (1 + seen) / (1 / model->objects + 1 - plain - faint);
    Belief unseen = {objects * plain, objects * faint, 0, 1, any->noise, any->noise};
    Belief found = if_drawn(if_drawn(unseen, model), model);
    return worth(&found) / 2;
}

/* Draws unsure edges towards the usual shape of their class, as one step of a Kalman filter. */
static DcEdges towards_usual_shape(DcEdges box, DcEdges variance, const DcClassParameters *class)
{
    DcEdges lengths = dc_edges_lengths(box), slope = (DcEdges){-1, 1, 1, -1} / lengths;
    float surprise = class->log_aspect - logf(lengths[0] / lengths[1]);
    float spread = class->aspect_variance + dc_edges_sum(slope * slope * variance);
    DcEdges weight = dc_edges_robust_weight(DC_EDGES_ALL(surprise * surprise / spread));
    return box + weight * variance * slope * (surprise / spread);
}

static double to_hundredths(double pixels, double low, double high)
{
    double rounded = rint(100 * pixels) / 100 + 0.0;
    return CLAMP(rounded, low, high);
}

/* Reaches no further out of the image than one of its workers did. */
static DcBox to_box(DcEdges edges, const DcCrowdHit *hit, const DcGroups *groups, int group,
                    const DcCrowdModel *model)
{
    DcBox bounds = dc_image_bounds(hit, model);
    DcBox drawn = {0};
    for (int i = groups->start[group]; i < groups->start[group + 1]; i++) {
        drawn = hit->votes[groups->members[i]].box;
        bounds = (DcBox){MIN(bounds.x_min, drawn.x_min), MIN(bounds.y_min, drawn.y_min),
                         MAX(bounds.x_max, drawn.x_max), MAX(bounds.y_max, drawn.y_max)};
    }
    DcBox box = {
        to_hundredths(edges[0], bounds.x_min, bounds.x_max),
        to_hundredths(edges[1], bounds.y_min, bounds.y_max),
        to_hundredths(edges[2], bounds.x_min, bounds.x_max),
        to_hundredths(edges[3], bounds.y_min, bounds.y_max),
    };
    /* A box of a few pixels can be smaller than the corrections to it. */
    bool collapsed = !(box.x_max > box.x_min && box.y_max > box.y_min) || dc_box_iou(box, drawn) == 0;
    return collapsed || groups->start[group + 1] - groups->start[group] == 1 ? drawn : box;
}

static void infer(DcObject *object, DcMark *marks, const DcPanel *panel, const DcCrowdModel *model)
{
    for (int i = 0; i < object->count; i++) {
        marks[i].class_number = i > 0 && !object->mixed ? marks[0].class_number
                                                        : dc_ids_find(&model->class_ids, marks[i].class_id);
    }
    dc_object_settle_class(object, marks, model);
    for (int step = 0; step < (object->count > 1 ? STEPS : 1); step++)
        dc_object_refine_edges(object, marks, model);
    dc_object_weigh(object, marks, panel, false, model);
}

static Belief belief_in(const DcObject *object, const DcMark *marks, const DcCrowdModel *model)
{
    DcEdges relative = object->unit / dc_edges_lengths(object->origin);
    return (Belief){
        .plain = object->chance[DC_KIND_PLAIN],
        .faint = object->chance[DC_KIND_FAINT],
        .spurious = object->chance[DC_KIND_FALSE],
        .class_chance = marks[object->leader].class_chance,
        .variance = object->variance * relative * relative,
        .noise = dc_object_class(object, marks, model)->noise * object->difficulty * relative * relative,
    };
}

static DcEdges fused_edges(const DcObject *object, const DcClassParameters *class, const DcCrowdModel *model)
{
    DcEdges box = towards_usual_shape(object->origin + object->mean * object->unit,
                                      object->variance * object->unit * object->unit, class);
    return box + class->offset * dc_offset_scale(model, dc_edges_lengths(object->origin)) * object->unit;
}

double dc_learned_judge(const DcCrowdHit *hit, const DcGroups *groups, const DcCrowdModel *model,
                        DcMergedBox *boxes)
{
    g_autofree DcMark *marks = g_new(DcMark, groups->seats);
    g_autofree int *workers = g_new(int, groups->seats);
    DcPanel panel = {0};
    for (int seat = 0; seat < groups->seats; seat++) {
        workers[seat] = dc_ids_find(&model->worker_ids, groups->worker_of_seat[seat]);
        dc_panel_add(&panel, &model->workers[workers[seat]]);
    }

    float doubt = 0, seen = 0;
    for (int g = 0; g < groups->count; g++) {
        DcObject object;
        dc_object_init(&object, marks, hit, groups, g);
        for (int i = 0; i < object.count; i++)
            marks[i].worker = workers[groups->seat[groups->members[groups->start[g] + i]]];
        dc_object_scale(&object, marks, hit, model);
        infer(&object, marks, &panel, model);

        Belief belief = belief_in(&object, marks, model);
        boxes[g] = (DcMergedBox){
            .box = to_box(fused_edges(&object, dc_object_class(&object, marks, model), model), hit, groups, g,
                          model),
            .class_id = marks[object.leader].class_id,
            .support = object.count,
            .confidence = confidence(&belief),
            .verdict = verdict(&belief, object.count),
        };
        doubt += worth_of_answer(&belief, object.count, model);
        seen += belief.plain + belief.faint;
    }
    return doubt + worth_of_unseen(&panel, seen, model);
}
