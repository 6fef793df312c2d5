/* Brings a database up to the schema in schemas/sql/. */
#include "annotator-server/storage/connection.h"
#include "lib/core/assets.h"

enum { APPLICATION_ID = 0x64637277 }; /* "dcrw" */

/* 0 for any other file. */
static int number_of(const DcAsset *asset)
{
    static const char folder[] = "schemas/sql/";
    return g_str_has_prefix(asset->path, folder) ? (int)strtol(asset->path + strlen(folder), NULL, 10) : 0;
}

static void apply(DcDb *db, const DcAsset *migration)
{
    g_autofree char *mark = g_strdup_printf("PRAGMA user_version = %d; PRAGMA application_id = %d",
                                            number_of(migration), APPLICATION_ID);
    if (!db->error && (sqlite3_exec(db->sqlite, migration->data, NULL, NULL, NULL) ||
                       sqlite3_exec(db->sqlite, mark, NULL, NULL, NULL)))
        dc_db_note_failure(db);
}

bool dc_db_migrate(DcDb *db, DcDbMode mode, GError **error)
{
    int newest = 0;
    for (const DcAsset *asset = dc_assets; asset->path; asset++)
        newest = MAX(newest, number_of(asset));

    dc_db_begin(db);
    int version = (int)dc_db_int(db, "PRAGMA user_version");
    bool ours = mode == DC_DB_CREATE || dc_db_int(db, "PRAGMA application_id") == APPLICATION_ID;
    if (db->error)
        return dc_db_end(db, error);
    if (!ours)
        dc_fail(&db->error, DC_ERROR_FORMAT, "this is not a depthcrowd database");
    else if (version > newest)
        dc_fail(&db->error, DC_ERROR_FORMAT,
                "its version is %d, newer than the %d that this program reads; update depthcrowd", version,
                newest);
    for (const DcAsset *asset = dc_assets; asset->path; asset++)
        if (db->writes && number_of(asset) > version)
            apply(db, asset);
    return dc_db_end(db, error);
}
