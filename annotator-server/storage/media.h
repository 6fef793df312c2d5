/* The files under media/, each named by the SHA-256 of its content.
 *
 * A new file is written under incoming/, and linked into media/ by the transaction that first uses it.
 * A dropped file is deleted after its transaction. So no row ever names a missing file, and whatever a
 * crash leaves behind is found through incoming/ and the trash table. */
#pragma once
#include "annotator-server/storage/db.h"

/* Free with g_free. */
char *dc_stored_path(const char *folder, const char *file);
/* Every file in use, sorted. */
GPtrArray *dc_stored_files(DcDb *db);
/* True also after a database error, so that doubt deletes nothing. */
bool dc_stored_is_used(DcDb *db, const char *file);

/* Files on their way in. */
typedef struct DcIntake DcIntake;
DcIntake *dc_intake_new(const char *folder);
/* Writes the file durably, and returns its name, which lives as long as the intake. Thread-safe. */
const char *dc_intake_add(DcIntake *intake, GBytes *content, const char *extension, GError **error);
/* Call at the end of the transaction: links in the files that its rows name. */
bool dc_intake_publish(DcIntake *intake, DcDb *db, GError **error);
/* The same for some of them, where the rows take several transactions. */
bool dc_intake_publish_some(DcIntake *intake, DcDb *db, const char *const *files, size_t count,
                            GError **error);
void dc_intake_free(DcIntake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcIntake, dc_intake_free)

/* A new path under incoming/ for temporary work, which the next start clears at the latest. */
char *dc_scratch_path(const char *folder);

/* Has the files whose rows this transaction drops deleted, once it is on disk. */
void dc_trash_empty_later(DcDb *db);
/* Deletes what a crash left behind. Call before any intake begins. */
bool dc_media_recover(DcDb *db, GError **error);
