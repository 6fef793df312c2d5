/* What is still to be done to the many rows of one account. An entry is stored with the decision that it
 * follows from, so a crash between two steps loses nothing. */
#pragma once
#include "annotator-server/storage/db.h"

typedef enum {
    DC_BACKLOG_STANDING,   /* a worker's answers are set aside or count again, as they are paused or not */
    DC_BACKLOG_WITHDRAWAL, /* a volunteer's images are withdrawn */
} DcBacklogKind;

typedef struct {
    DcBacklogKind kind;
    gint64 account;
    gint64 position; /* the rows up to this id are done */
} DcBacklogEntry;

/* The one that has waited longest; false if there is none. */
bool dc_backlog_first(DcDb *db, DcBacklogEntry *entry);
/* The accounts that have one of that kind, as a JSON array of ids. Free with g_free. */
char *dc_backlog_accounts(DcDb *db, DcBacklogKind kind);
/* Replaces any of that kind and account. A position of 0 means that all is done. */
void dc_backlog_save(DcDb *db, DcBacklogEntry entry);
