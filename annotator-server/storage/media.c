#include "annotator-server/storage/media.h"

#include "lib/core/hash.h"

#include <pthread.h>
#include <unistd.h>

struct DcIntake {
    char *folder;
    bool in_doubt; /* some files are linked, and their transaction is not known to be on disk */
    pthread_mutex_t lock;
    GHashTable *files;
};

char *dc_stored_path(const char *folder, const char *file)
{
    return g_strdup_printf("%s/media/%.2s/%s", folder, file, file);
}

GPtrArray *dc_stored_files(DcDb *db)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DcRows) rows =
        dc_db_query(db, "SELECT file FROM image_file UNION SELECT file FROM example ORDER BY 1");
    while (dc_rows_next(rows))
        g_ptr_array_add(files, g_strdup(dc_rows_text(rows, 0)));
    return files;
}

bool dc_stored_is_used(DcDb *db, const char *file)
{
    return dc_db_int(
               db, "SELECT 1 FROM image_file WHERE file = ?1 UNION ALL SELECT 1 FROM example WHERE file = ?1",
               file) ||
           dc_db_failed(db);
}

char *dc_scratch_path(const char *folder)
{
    g_autofree char *name = dc_random_hex(8);
    return g_build_filename(folder, "incoming", name, NULL);
}

DcIntake *dc_intake_new(const char *folder)
{
    DcIntake *intake = g_new(DcIntake, 1);
    *intake = (DcIntake){.folder = dc_scratch_path(folder),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return intake;
}

const char *dc_intake_add(DcIntake *intake, GBytes *content, const char *extension, GError **error)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    char hash[DC_SHA256_HEX_SIZE];
    dc_sha256(data, size, hash);
    g_autofree char *name = g_strconcat(hash, extension, NULL);

    pthread_mutex_lock(&intake->lock);
    char *known = g_hash_table_lookup(intake->files, name), *file = known ? known : g_steal_pointer(&name);
    if (!known)
        g_hash_table_add(intake->files, file);
    pthread_mutex_unlock(&intake->lock);

    g_autofree char *path = g_build_filename(intake->folder, file, NULL);
    return known || dc_file_write(path, data, size, DC_WRITE_DURABLE, error) ? file : NULL;
}

static void settle_doubt(DcDb *db G_GNUC_UNUSED, void *data)
{
    DcIntake *intake = data;
    intake->in_doubt = false;
}

static bool sync_all(GHashTable *folders, GError **error)
{
    GHashTableIter iter;
    void *folder;
    for (g_hash_table_iter_init(&iter, folders); g_hash_table_iter_next(&iter, &folder, NULL);)
        if (!dc_folder_sync(folder, error))
            return false;
    return true;
}

bool dc_intake_publish_some(DcIntake *intake, DcDb *db, const char *const *files, size_t count,
                            GError **error)
{
    g_autoptr(GHashTable) changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    intake->in_doubt = true;
    for (size_t i = 0; i < count; i++) {
        const char *file = files[i];
        if (!dc_stored_is_used(db, file) || dc_db_failed(db))
            continue;
        g_autofree char *from = g_build_filename(intake->folder, file, NULL);
        g_autofree char *to = dc_stored_path(dc_db_folder(db), file);
        char *folder = g_path_get_dirname(to);
        g_hash_table_add(changed, folder);
        if (access(folder, F_OK) != 0) {
            g_hash_table_add(changed, g_path_get_dirname(folder));
            if (!dc_folder_make(folder, error))
                return false;
        }
        if (link(from, to) != 0 && errno != EEXIST)
            return dc_fail_errno(error, "cannot store a picture");
    }
    dc_db_after_commit(db, settle_doubt, intake);
    return sync_all(changed, error);
}

bool dc_intake_publish(DcIntake *intake, DcDb *db, GError **error)
{
    guint count;
    g_autofree const char **files = (const char **)g_hash_table_get_keys_as_array(intake->files, &count);
    return dc_intake_publish_some(intake, db, files, count, error);
}

void dc_intake_free(DcIntake *intake)
{
    if (!intake)
        return;
    if (!intake->in_doubt)
        dc_path_remove(intake->folder, NULL);
    g_hash_table_unref(intake->files);
    g_free(intake->folder);
    g_free(intake);
}

static void delete_unless_used(DcDb *db, const char *file)
{
    g_autofree char *path = dc_stored_path(dc_db_folder(db), file);
    g_autofree char *folder = g_path_get_dirname(path);
    GError *error = NULL;
    if (!dc_stored_is_used(db, file) && access(path, F_OK) == 0 &&
        !(dc_path_remove(path, &error) && dc_folder_sync(folder, &error)))
        dc_db_fail(db, error);
}

static void empty_trash(DcDb *db, void *unused G_GNUC_UNUSED)
{
    DcRows *rows = dc_db_query(db, "SELECT file FROM trash");
    bool any = false;
    for (; dc_rows_next(rows); any = true)
        delete_unless_used(db, dc_rows_text(rows, 0));
    dc_rows_close(rows);
    if (any)
        dc_db_run(db, "DELETE FROM trash");
}

void dc_trash_empty_later(DcDb *db)
{
    dc_db_after_commit(db, empty_trash, NULL);
}

bool dc_media_recover(DcDb *db, GError **error)
{
    g_autofree char *incoming = g_build_filename(dc_db_folder(db), "incoming", NULL);
    g_autofree char *media = g_build_filename(dc_db_folder(db), "media", NULL);
    g_autoptr(GPtrArray) intakes = dc_folder_list(incoming, NULL);
    for (guint i = 0; intakes && i < intakes->len; i++) {
        g_autofree char *intake = g_build_filename(incoming, intakes->pdata[i], NULL);
        g_autoptr(GPtrArray) files = dc_folder_list(intake, NULL);
        for (guint j = 0; files && j < files->len; j++)
            delete_unless_used(db, files->pdata[j]);
    }
    dc_trash_empty_later(db);
    return dc_path_remove(incoming, error) && dc_folder_make(incoming, error) &&
           dc_folder_make(media, error) && dc_folder_sync(dc_db_folder(db), error);
}
