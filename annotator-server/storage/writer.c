#include "annotator-server/storage/writer.h"

#include "annotator-server/storage/connection.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { BUSY_CHORES_MICROSECONDS = 100000, IDLE_CHORES_MICROSECONDS = 1000000 };
enum { MIN_BATCH = 32, MAX_BATCH = 256, WORK_PER_COMMIT = 3 };

struct DcWriter {
    DcDb *db;
    DcWriteJob *chores;
    gint64 chores_ran, commit_took; /* microseconds */
    bool chores_busy;
    pthread_t thread;
    atomic_uint_fast64_t commits;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    DcWrite *first, **last;
    bool stopping;
};

/* Waits for a job until chores are due. False once the writer has stopped. */
static bool wait_for_work(DcWriter *writer)
{
    gint64 due =
        writer->chores_ran + (writer->chores_busy ? BUSY_CHORES_MICROSECONDS : IDLE_CHORES_MICROSECONDS);
    struct timespec deadline = {due / G_USEC_PER_SEC, due % G_USEC_PER_SEC * 1000};
    pthread_mutex_lock(&writer->lock);
    while (!writer->first && !writer->stopping &&
           pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    bool running = writer->first || !writer->stopping;
    pthread_mutex_unlock(&writer->lock);
    return running;
}

static DcWrite *take_job(DcWriter *writer)
{
    pthread_mutex_lock(&writer->lock);
    DcWrite *write = writer->first;
    if (write && !(writer->first = g_steal_pointer(&write->next)))
        writer->last = &writer->first;
    pthread_mutex_unlock(&writer->lock);
    return write;
}

/* False if the transaction is lost. */
static bool run_job(DcDb *db, DcWrite *write)
{
    dc_db_savepoint(db);
    bool keep = !dc_db_failed(db) && write->run(db, write->data, &write->error);
    return dc_db_release(db, keep, &write->error);
}

typedef struct {
    DcWrite *jobs[MAX_BATCH];
    size_t count;
    size_t sharing; /* so many of the last jobs are under one savepoint, which is still open */
} Batch;

static bool end_sharing(DcDb *db, Batch *batch)
{
    bool is_open = batch->sharing;
    batch->sharing = 0;
    return !is_open || dc_db_release(db, true, NULL);
}

/* A savepoint copies each page that is changed under it, and neighbours change much the same pages. Most
 * refusals come before any change; after another failure, those who shared its savepoint run again.
 * False if the transaction is lost. */
static bool add_job(DcDb *db, Batch *batch, DcWrite *write)
{
    batch->jobs[batch->count++] = write;
    if (!write->repeatable)
        return end_sharing(db, batch) && run_job(db, write);
    if (!batch->sharing++)
        dc_db_savepoint(db);
    gint64 changes = dc_db_changes(db);
    bool done = !dc_db_failed(db) && write->run(db, write->data, &write->error);
    if (!dc_db_failed(db) && (done || dc_db_changes(db) == changes))
        return true;

    bool alive = dc_db_release(db, false, &write->error);
    for (size_t i = batch->count - batch->sharing; alive && batch->jobs[i] != write; i++)
        alive = batch->jobs[i]->error || run_job(db, batch->jobs[i]);
    batch->sharing = 0;
    return alive;
}

static void run_chores(DcWriter *writer)
{
    gint64 now = g_get_monotonic_time(), changes = dc_db_changes(writer->db);
    if (now - writer->chores_ran < BUSY_CHORES_MICROSECONDS)
        return;
    DcWrite write = {.run = writer->chores};
    run_job(writer->db, &write);
    if (write.error)
        dc_note("%s", write.error->message);
    writer->chores_ran = g_get_monotonic_time();
    writer->chores_busy = !write.error && dc_db_changes(writer->db) != changes;
    g_clear_error(&write.error);
}

/* Jobs that arrive while a batch runs join it, which saves syncs without any timer. But once the batch has
 * taken a few times as long as a commit, more would save little, and would leave the web server idle. */
static void run_batch(DcWriter *writer)
{
    Batch batch = {0};
    DcWrite *write;
    dc_db_begin(writer->db);
    run_chores(writer);
    gint64 deadline = g_get_monotonic_time() + WORK_PER_COMMIT * writer->commit_took;
    while (batch.count < MAX_BATCH && (batch.count < MIN_BATCH || g_get_monotonic_time() < deadline) &&
           (write = take_job(writer)) && add_job(writer->db, &batch, write))
        continue;
    end_sharing(writer->db, &batch);

    g_autoptr(GError) lost = NULL;
    gint64 began = g_get_monotonic_time();
    if (dc_db_end(writer->db, &lost) && batch.count) {
        writer->commits++;
        writer->commit_took = g_get_monotonic_time() - began;
    }
    for (size_t i = 0; i < batch.count; i++) {
        write = batch.jobs[i];
        g_autoptr(GError) own = g_steal_pointer(&write->error);
        write->done(write->data, lost ? lost : own);
    }
}

static void *run_writer(void *writer)
{
    while (wait_for_work(writer))
        run_batch(writer);
    return NULL;
}

DcWriter *dc_writer_start(DcDb *db, DcWriteJob *chores)
{
    DcWriter *writer = g_new(DcWriter, 1);
    *writer = (DcWriter){db, chores, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER,
                         .last = &writer->first};
    dc_cache_start(db);
    if (pthread_create(&writer->thread, NULL, run_writer, writer))
        g_error("cannot start a thread");
    return writer;
}

void dc_writer_stop(DcWriter *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    dc_db_close(writer->db);
    g_free(writer);
}

void dc_writer_submit(DcWriter *writer, DcWrite *write)
{
    write->next = NULL;
    write->error = NULL;
    pthread_mutex_lock(&writer->lock);
    *writer->last = write;
    writer->last = &write->next;
    pthread_mutex_unlock(&writer->lock);
    pthread_cond_signal(&writer->changed);
}

typedef struct {
    DcWriteJob *run;
    void *data;
    GError *error;
    sem_t finished;
} Call;

static bool run_call(DcDb *db, void *data, GError **error)
{
    const Call *call = data;
    return call->run(db, call->data, error);
}

static void finish_call(void *data, const GError *error)
{
    Call *call = data;
    call->error = error ? g_error_copy(error) : NULL;
    sem_post(&call->finished);
}

bool dc_writer_call(DcWriter *writer, DcWriteJob *run, void *data, GError **error)
{
    Call call = {.run = run, .data = data};
    DcWrite write = {.run = run_call, .done = finish_call, .data = &call};
    sem_init(&call.finished, 0, 0);
    dc_writer_submit(writer, &write);
    while (sem_wait(&call.finished) != 0)
        continue;
    sem_destroy(&call.finished);
    if (call.error)
        g_propagate_error(error, call.error);
    return !call.error;
}

guint64 dc_writer_commits(const DcWriter *writer)
{
    return writer->commits;
}
