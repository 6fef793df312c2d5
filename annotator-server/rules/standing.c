/* Tasks losing and regaining their place in a HIT. */
#include "annotator-server/rules/hits.h"
#include "annotator-server/rules/tasks.h"

/* Moves a task to a state that holds no place, and lets its HIT fill the room. */
static void step_aside(DcDb *db, DcTask *task, DcTaskState state)
{
    DcTaskState old = task->state;
    dc_task_set_state(db, task, state);
    DcHit hit;
    if (task->purpose != DC_PURPOSE_WORK || !dc_hit_load(db, task->hit, &hit))
        return;
    bool had_place = old == DC_TASK_COUNTED || old == DC_TASK_LEASED;
    if (had_place)
        dc_hit_add_counts(db, &hit, -(old == DC_TASK_COUNTED), -(old == DC_TASK_LEASED));
    if (had_place || (state == DC_TASK_SPARE && dc_hit_has_room(&hit)))
        dc_hit_settle(db, &hit, true);
}

void dc_task_end_lease(DcDb *db, DcTask *task, DcTaskState state)
{
    if (task->state == DC_TASK_LEASED)
        step_aside(db, task, state);
}

/* Takes over `ids`. */
static void end_leases(DcDb *db, GArray *ids, DcTaskState state)
{
    DcTask task;
    for (guint i = 0; i < ids->len && dc_task_load(db, dc_id_at(ids, i), &task); i++)
        dc_task_end_lease(db, &task, state);
    g_array_unref(ids);
}

void dc_tasks_expire(DcDb *db)
{
    end_leases(db, dc_tasks_overdue(db), DC_TASK_EXPIRED);
}

/* Expired rather than released, so that a worker who comes back can take the task up again. */
void dc_worker_release_leases(DcDb *db, gint64 worker)
{
    end_leases(db, dc_tasks_leased_by(db, worker), DC_TASK_EXPIRED);
}

void dc_task_set_excluded(DcDb *db, DcTask *task, bool excluded)
{
    if (dc_task_is_answered(task) && excluded != (task->state == DC_TASK_EXCLUDED))
        step_aside(db, task, excluded ? DC_TASK_EXCLUDED : DC_TASK_SPARE);
}

void dc_worker_set_excluded(DcDb *db, gint64 worker, bool excluded)
{
    g_autoptr(GArray) ids = dc_tasks_answered_by(db, worker);
    DcTask task;
    for (guint i = 0; i < ids->len && dc_task_load(db, dc_id_at(ids, i), &task); i++)
        dc_task_set_excluded(db, &task, excluded);
}

void dc_workers_merge(DcDb *db, gint64 worker, gint64 into)
{
    DcAccount merged, kept;
    if (!dc_account_load(db, worker, &merged) || !dc_account_load(db, into, &kept) ||
        merged.voter == kept.voter)
        return;
    dc_voter_replace(db, merged.voter, kept.voter);
    g_autoptr(GArray) ids = dc_tasks_repeated_by(db, kept.voter);
    DcTask task;
    for (guint i = 0; i < ids->len && dc_task_load(db, dc_id_at(ids, i), &task); i++)
        step_aside(db, &task, task.state == DC_TASK_LEASED ? DC_TASK_RELEASED : DC_TASK_SPARE);
}
