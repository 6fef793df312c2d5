/* The one thread that writes. It runs all the jobs that have queued up in one transaction, and syncs
 * once for them all. A job that fails is undone alone. */
#pragma once
#include "annotator-server/storage/db.h"

typedef struct DcWriter DcWriter;

/* Returning false undoes what the job did. All workers wait while it runs, so be quick. */
typedef bool DcWriteJob(DcDb *db, void *data, GError **error);

typedef struct DcWrite {
    DcWriteJob *run;
    /* On the writer's thread, once the job is on disk or, with an error, undone. */
    void (*done)(void *data, const GError *error);
    void *data;
    /* It may be undone and run again, which lets it share a savepoint with its neighbours. */
    bool repeatable;
    GError *error; /* these two are the writer's */
    struct DcWrite *next;
} DcWrite;

/* Takes over `db`. `chores` runs ten times a second while there are jobs or it finds something to change,
 * and else every second. */
DcWriter *dc_writer_start(DcDb *db, DcWriteJob *chores);
/* Finishes the queued jobs first. */
void dc_writer_stop(DcWriter *writer);

/* `write` must live until it is done. */
void dc_writer_submit(DcWriter *writer, DcWrite *write);
/* The same, waiting for the outcome. */
bool dc_writer_call(DcWriter *writer, DcWriteJob *run, void *data, GError **error);

guint64 dc_writer_commits(const DcWriter *writer);
