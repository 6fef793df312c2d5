/* The one thread that writes. It runs all the jobs that have queued up in one transaction, each under a
 * savepoint, and syncs once for them all. */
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
    GError *error; /* these two are the writer's */
    struct DcWrite *next;
} DcWrite;

/* Takes over `db`. `chores` runs every second, and before jobs if it has not for a tenth of one. */
DcWriter *dc_writer_start(DcDb *db, DcDbAction *chores);
/* Finishes the queued jobs first. */
void dc_writer_stop(DcWriter *writer);

/* `write` must live until it is done. */
void dc_writer_submit(DcWriter *writer, DcWrite *write);
/* The same, waiting for the outcome. */
bool dc_writer_call(DcWriter *writer, DcWriteJob *run, void *data, GError **error);

guint64 dc_writer_commits(const DcWriter *writer);
