#include "tests/sim/crowd.h"

const char *const dc_sim_habit_names[] = {"honest", "empty", "random", "whole"};

DcSimWorker dc_sim_worker(uint64_t seed, int number, double spammers)
{
    int earlier_spammers = (int)(number * spammers + 0.5);
    if ((int)((number + 1) * spammers + 0.5) > earlier_spammers)
        return (DcSimWorker){.habit = DC_SIM_EMPTY_SPAMMER + earlier_spammers % 3};
    DcRandom random = dc_random_stream(~seed, (uint64_t)number);
    DcSimWorker worker = {DC_SIM_HONEST, .invention = 0.04};
    double looseness = 0.01 + 0.02 * dc_random_normal(&random);
    for (int edge = 0; edge < 4; edge++)
        worker.bias[edge] = (edge < 2 ? -looseness : looseness) + 0.012 * dc_random_normal(&random);
    worker.jitter = dc_random_uniform(&random, 0.025, 0.06);
    worker.misses = dc_random_uniform(&random, 0.02, 0.12);
    worker.confusion = dc_random_uniform(&random, 0.005, 0.04);
    return worker;
}

DcSimWorker dc_sim_worsen(DcSimWorker worker, double factor)
{
    for (int edge = 0; edge < 4; edge++)
        worker.bias[edge] *= factor;
    worker.jitter *= factor;
    worker.misses *= factor;
    worker.confusion *= factor;
    worker.invention *= factor;
    return worker;
}

static bool happens(DcRandom *random, double chance)
{
    return dc_random_uniform(random, 0, 1) < chance;
}

static void draw(GArray *answer, const DcSimTask *task, int class_place, const double edges[4])
{
    const DcDatasetImage *image = &task->dataset->images[task->image];
    double at[4];
    for (int edge = 0; edge < 4; edge++)
        at[edge] = CLAMP(round(edges[edge] * 10) / 10, 0, edge % 2 ? image->height : image->width);
    DcCrowdVote vote = {{at[0], at[1], at[2], at[3]}, .class_id = class_place};
    if (at[2] - at[0] >= 1 && at[3] - at[1] >= 1)
        g_array_append_val(answer, vote);
}

static void draw_anywhere(GArray *answer, const DcSimTask *task, DcRandom *random)
{
    const DcDatasetImage *image = &task->dataset->images[task->image];
    double edges[4];
    for (int axis = 0; axis < 2; axis++) {
        double side = axis ? image->height : image->width,
               size = side * dc_random_uniform(random, 0.05, 0.35);
        edges[axis] = dc_random_uniform(random, 0, side - size);
        edges[axis + 2] = edges[axis] + size;
    }
    draw(answer, task, (int)dc_random_below(random, (uint64_t)task->class_count), edges);
}

static void draw_object(GArray *answer, const DcSimWorker *worker, const DcSimTask *task,
                        const DcDatasetBox *object, int class_place, DcRandom *random)
{
    DcBox box = object->box;
    if (happens(random, object->difficult ? 0.6 : worker->misses * (1 + 24 / sqrt(dc_box_area(box) + 1))))
        return;
    double edges[] = {box.x_min, box.y_min, box.x_max, box.y_max};
    for (int edge = 0; edge < 4; edge++) {
        double unit = 50 * pow((edge % 2 ? box.y_max - box.y_min : box.x_max - box.x_min) / 50, 0.75);
        double spread = worker->jitter * (happens(random, 0.1) ? 3 : 1);
        edges[edge] += unit * (worker->bias[edge] + spread * dc_random_normal(random));
    }
    if (happens(random, worker->confusion))
        class_place = (class_place + (happens(random, 0.5) ? 1 : task->class_count - 1)) % task->class_count;
    draw(answer, task, class_place, edges);
}

static void draw_honestly(GArray *answer, const DcSimWorker *worker, const DcSimTask *task, DcRandom *random)
{
    for (size_t i = task->boxes->start[task->image]; i < task->boxes->start[task->image + 1]; i++) {
        const DcDatasetBox *object = &task->dataset->boxes[task->boxes->rows[i]];
        for (int place = 0; place < task->class_count; place++)
            if (task->classes[place] == object->class_index)
                draw_object(answer, worker, task, object, place, random);
    }
    if (happens(random, worker->invention))
        draw_anywhere(answer, task, random);
}

GArray *dc_sim_answer(const DcSimWorker *worker, const DcSimTask *task, DcRandom *random)
{
    GArray *answer = g_array_new(FALSE, FALSE, sizeof(DcCrowdVote));
    const DcDatasetImage *image = &task->dataset->images[task->image];
    switch (worker->habit) {
    case DC_SIM_HONEST:
        draw_honestly(answer, worker, task, random);
        break;
    case DC_SIM_EMPTY_SPAMMER:
        break;
    case DC_SIM_RANDOM_SPAMMER:
        for (uint64_t left = 1 + dc_random_below(random, 4); left > 0; left--)
            draw_anywhere(answer, task, random);
        break;
    case DC_SIM_WHOLE_SPAMMER:
        draw(answer, task, (int)dc_random_below(random, 2) % task->class_count,
             (double[]){0, 0, image->width, image->height});
        break;
    }
    return answer;
}
