#include "dataset-tools/release/archive.h"

#include "dataset-tools/release/package.h"
#include "dataset-tools/release/sums.h"
#include "lib/core/progress.h"
#include "lib/dataset/formats/readers.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

enum { BLOCK_BYTES = 64 << 10, FIXED_TIME = 946684800 /* 2000-01-01: tar warns of 1970 */ };

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, archive_entry_free)

static bool is_gzip_name(const char *path)
{
    return g_str_has_suffix(path, ".tar.gz") || g_str_has_suffix(path, ".tgz");
}

bool dc_is_archive_name(const char *path)
{
    return (is_gzip_name(path) || g_str_has_suffix(path, ".tar") || g_str_has_suffix(path, ".zip")) &&
           !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool is_table(const char *name)
{
    return !strchr(name, '/') || g_str_has_prefix(name, "splits/");
}

static bool fail_archive(Archive *archive, const char *path, GError **error)
{
    const char *cause = archive_error_string(archive);
    if (archive_errno(archive) == ENOSPC || archive_errno(archive) == EFBIG) {
        errno = archive_errno(archive);
        return dc_fail_errno(error, "%s: cannot write", path);
    }
    return dc_fail(error, DC_ERROR_FORMAT, "%s: %s", path, cause ? cause : "the archive is damaged");
}

static bool add_file(Archive *archive, const char *path, const char *source, const char *name, GError **error)
{
    g_autoptr(FILE) stream = fopen(source, "re");
    struct stat status;
    if (!stream || fstat(fileno(stream), &status) != 0)
        return dc_fail_errno(error, "%s: cannot open", source);
    g_autoptr(Entry) entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, status.st_size);
    /* A zip file's times are local, so any but the earliest would depend on the time zone. */
    if (archive_format(archive) != ARCHIVE_FORMAT_ZIP)
        archive_entry_set_mtime(entry, FIXED_TIME, 0);
    else
        (dc_is_picture_name(name) ? archive_write_zip_set_compression_store
                                  : archive_write_zip_set_compression_deflate)(archive);
    if (archive_write_header(archive, entry) != ARCHIVE_OK)
        return fail_archive(archive, path, error);
    char block[BLOCK_BYTES];
    for (size_t count; (count = fread(block, 1, sizeof block, stream)) > 0;)
        if (archive_write_data(archive, block, count) < 0)
            return fail_archive(archive, path, error);
    return !ferror(stream) || dc_fail_errno(error, "%s: cannot read", source);
}

bool dc_archive_write(const char *path, const char *top, const char *folder, const GPtrArray *files,
                      GError **error)
{
    g_autoptr(DcOutput) output = dc_output_open(path, DC_WRITE_DURABLE, error);
    if (!output)
        return false;
    g_autoptr(Archive) archive = archive_write_new();
    (g_str_has_suffix(path, ".zip") ? archive_write_set_format_zip
                                    : archive_write_set_format_gnutar)(archive);
    if (is_gzip_name(path)) {
        archive_write_add_filter_gzip(archive);
        /* Most of it is pictures, which no effort makes smaller. */
        archive_write_set_options(archive, "gzip:!timestamp,gzip:compression-level=1");
    }
    archive_write_set_bytes_in_last_block(archive, 1);
    if (archive_write_open_fd(archive, fileno(dc_output_stream(output))) != ARCHIVE_OK)
        return fail_archive(archive, path, error);

    g_autoptr(DcProgress) progress = dc_progress_new("Packing files", files->len);
    for (int tables = 1; tables >= 0; tables--) {
        for (guint i = 0; i < files->len; i++) {
            if (is_table(files->pdata[i]) != tables)
                continue;
            g_autofree char *source = g_build_filename(folder, files->pdata[i], NULL);
            g_autofree char *name = g_build_filename(top, files->pdata[i], NULL);
            if (!add_file(archive, path, source, name, error))
                return false;
            dc_progress_advance(progress, 1);
        }
    }
    if (archive_write_close(archive) != ARCHIVE_OK)
        return fail_archive(archive, path, error);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return dc_fail(error, DC_ERROR_CONFLICT, "%s: was made meanwhile, and a release is never overwritten",
                       path);
    return dc_output_commit(output, error);
}

typedef struct {
    Archive *archive;
    Entry *entry;
    const char *path;
    const char *name; /* below the top folder; for an entry outside that, "../" and its whole name */
    bool stop;
} Visit;
typedef bool Visitor(Visit *visit, void *data, GError **error);

static bool visit_entries(const char *path, Visitor *visitor, void *data, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_filter_gzip(archive);
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
        return fail_archive(archive, path, error);
    Visit visit = {archive, .path = path};
    g_autofree char *top = NULL;
    for (int status;
         !visit.stop && (status = archive_read_next_header(archive, &visit.entry)) != ARCHIVE_EOF;) {
        const char *name = status == ARCHIVE_OK ? archive_entry_pathname(visit.entry) : NULL;
        if (!name)
            return fail_archive(archive, path, error);
        if (archive_entry_filetype(visit.entry) == AE_IFDIR)
            continue;
        top = top ? top : g_strndup(name, strchr(name, '/') ? strcspn(name, "/") + 1 : 0);
        g_autofree char *outside = g_str_has_prefix(name, top) ? NULL : g_strconcat("../", name, NULL);
        visit.name = outside ? outside : name + strlen(top);
        if (!visitor(&visit, data, error))
            return false;
    }
    return true;
}

static bool is_plain_file(Entry *entry)
{
    return archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
}

typedef struct {
    const char *folder;
    bool tables_only, has_manifest;
} Unpacking;

static bool unpack_entry(Visit *visit, void *data, GError **error)
{
    Unpacking *job = data;
    if (job->tables_only && !is_table(visit->name)) {
        /* Ours have the tables first; one that was packed again by hand is read to its end. */
        visit->stop = job->has_manifest && archive_entry_mtime(visit->entry) <= FIXED_TIME;
        return true;
    }
    g_autofree char *padded = g_strconcat("/", visit->name, "/", NULL);
    if (!is_plain_file(visit->entry) || strstr(padded, "/../") || strstr(padded, "//"))
        return dc_fail(error, DC_ERROR_FORMAT, "%s: entry %s is not a plain file inside the release",
                       visit->path, visit->name);
    struct statvfs space;
    if (statvfs(job->folder, &space) == 0 &&
        (guint64)archive_entry_size(visit->entry) / space.f_frsize >= space.f_bavail)
        return dc_fail(error, DC_ERROR_NO_SPACE, "%s: no room to unpack %s in %s; set TMPDIR", visit->path,
                       visit->name, job->folder);
    job->has_manifest |= g_str_equal(visit->name, DC_MANIFEST_FILE);
    g_autofree char *path = g_build_filename(job->folder, visit->name, NULL);
    g_autoptr(DcOutput) output = dc_output_open(path, DC_WRITE_DEFAULT, error);
    if (!output)
        return false;
    if (archive_read_data_into_fd(visit->archive, fileno(dc_output_stream(output))) != ARCHIVE_OK)
        return fail_archive(visit->archive, visit->path, error);
    return dc_output_commit(output, error);
}

bool dc_archive_unpack(const char *path, const char *folder, bool tables_only, GError **error)
{
    return visit_entries(path, unpack_entry, &(Unpacking){.folder = folder, .tables_only = tables_only},
                         error);
}

static bool hash_entry(Visit *visit, void *sums, GError **error)
{
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t block[BLOCK_BYTES], digest[SHA256_DIGEST_SIZE];
    la_ssize_t count;
    while ((count = archive_read_data(visit->archive, block, sizeof block)) > 0)
        sha256_update(&state, count, block);
    /* A zip entry that fails its own checksum is a changed file; the rest can still be read. */
    if (count == ARCHIVE_FATAL)
        return fail_archive(visit->archive, visit->path, error);
    sha256_digest(&state, sizeof digest, digest);
    char *hex = g_malloc0(DC_SHA256_HEX_SIZE);
    if (count == 0 && is_plain_file(visit->entry) && !g_hash_table_contains(sums, visit->name))
        base16_encode_update(hex, sizeof digest, digest);
    g_hash_table_insert(sums, g_strdup(visit->name), hex);
    return true;
}

GHashTable *dc_archive_sums(const char *path, GError **error)
{
    g_autoptr(GHashTable) sums = dc_sums_new();
    return visit_entries(path, hash_entry, sums, error) ? g_steal_pointer(&sums) : NULL;
}

static bool look_at_first(Visit *visit, void *is_release, GError **error)
{
    *(bool *)is_release = g_str_equal(visit->name, DC_SUMS_FILE);
    visit->stop = true;
    return true;
}

bool dc_archive_starts_as_release(const char *path)
{
    bool is_release = false;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           visit_entries(path, look_at_first, &is_release, NULL) && is_release;
}
