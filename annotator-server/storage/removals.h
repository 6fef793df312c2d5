/* The list of what must never come back: withdrawn images, blacked-out regions and erased people.
 * It is kept in the database and beside it, in removals.csv, which an older database cannot take back. */
#pragma once
#include "annotator-server/storage/db.h"
#include "lib/core/box.h"

#define DC_REMOVALS_FILE "removals.csv"

typedef enum { DC_REMOVAL_WITHDRAWN, DC_REMOVAL_BLACKED_OUT, DC_REMOVAL_ERASED } DcRemovalKind;

typedef struct {
    DcRemovalKind kind;
    const char *subject;     /* an image's name, or an account's pseudonym */
    const char *fingerprint; /* may be empty */
    DcBox region;            /* of a black-out */
} DcRemoval;

/* False if it was listed already. */
bool dc_removal_add(DcDb *db, const DcRemoval *removal);
/* `region` is NULL for a withdrawal. */
bool dc_removal_add_image(DcDb *db, gint64 image, const DcBox *region);
void dc_removal_add_account(DcDb *db, gint64 account);

/* Either key may be NULL. The regions are a GArray of DcBox. */
bool dc_removal_is_withdrawn(DcDb *db, const char *name, const char *fingerprint);
GArray *dc_removal_regions(DcDb *db, const char *name, const char *fingerprint);

/* The ids of the images, or of the account, that an entry is about. */
GArray *dc_removal_targets(DcDb *db, const DcRemoval *removal);

typedef bool DcRemovalVisitor(DcDb *db, const DcRemoval *removal, GError **error);
bool dc_removals_read(DcDb *db, const char *path, DcRemovalVisitor *visit, GError **error);
/* Has removals.csv written again, once this transaction is on disk. */
void dc_removals_mirror_later(DcDb *db);
