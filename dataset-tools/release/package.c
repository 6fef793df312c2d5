#include "dataset-tools/release/package.h"

#include "dataset-tools/release/archive.h"
#include "dataset-tools/release/sums.h"
#include "lib/core/compare.h"
#include "lib/dataset/reading.h"

struct DcPackage {
    char *archive; /* NULL for a folder */
    char *parent;
    DcStaging *staging;
};

char *dc_release_parent(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return g_path_get_dirname(g_str_has_suffix(path, "/") ? whole : path);
}

DcPackage *dc_package_open(const char *path, GError **error)
{
    bool archive = dc_is_archive_name(path);
    if (archive ? g_file_test(path, G_FILE_TEST_EXISTS) : dc_looks_like_release(path)) {
        dc_fail(
            error, DC_ERROR_CONFLICT,
            "%s: exists already, and a release is never overwritten; give a new version a place of its own",
            path);
        return NULL;
    }
    g_autoptr(DcPackage) package = g_new0(DcPackage, 1);
    package->archive = archive ? g_strdup(path) : NULL;
    package->parent = dc_release_parent(path);
    package->staging = dc_staging_open(path, DC_WRITE_DURABLE, error);
    return package->staging ? g_steal_pointer(&package) : NULL;
}

const char *dc_package_folder(const DcPackage *package)
{
    return dc_staging_path(package->staging);
}

/* One release may be there as a folder and as archives, but a version never means two things. */
static bool check_version_is_free(const DcPackage *package, const json_t *manifest, const char *fingerprint,
                                  GError **error)
{
    const char *name = dc_manifest_text(manifest, "name"), *version = dc_manifest_text(manifest, "release");
    g_autoptr(GPtrArray) others = dc_releases_in(package->parent);
    for (guint i = 0; i < others->len; i++) {
        const DcRelease *other = others->pdata[i];
        g_autofree char *sums = g_build_filename(other->folder, DC_SUMS_FILE, NULL);
        char hash[DC_SHA256_HEX_SIZE];
        if (g_ascii_strcasecmp(dc_manifest_text(other->manifest, "name"), name) == 0 &&
            dc_version_compare(dc_manifest_text(other->manifest, "release"), version) == 0 &&
            !(dc_sha256_file(sums, hash, NULL) && g_str_equal(hash, fingerprint)))
            return dc_fail(error, DC_ERROR_CONFLICT,
                           "%s is %s %s already, with other content; give a new --version, or another --name",
                           other->path, name, dc_manifest_text(other->manifest, "release"));
    }
    return true;
}

bool dc_package_seal(DcPackage *package, const json_t *manifest, char fingerprint[DC_SHA256_HEX_SIZE],
                     GError **error)
{
    const char *folder = dc_package_folder(package);
    g_autofree char *manifest_path = g_build_filename(folder, DC_MANIFEST_FILE, NULL);
    g_autofree char *sums_path = g_build_filename(folder, DC_SUMS_FILE, NULL);
    g_autoptr(GHashTable) sums = dc_json_save(manifest_path, manifest, DC_WRITE_DEFAULT, error)
                                     ? dc_sums_of_folder(folder, error)
                                     : NULL;
    g_autoptr(GString) text = sums ? dc_sums_text(sums, error) : NULL;
    if (!text || !dc_file_write(sums_path, text->str, text->len, DC_WRITE_DEFAULT, error))
        return false;
    dc_sha256(text->str, text->len, fingerprint);
    if (!check_version_is_free(package, manifest, fingerprint, error))
        return false;
    if (!package->archive)
        return dc_staging_commit(package->staging, error);

    g_autoptr(GPtrArray) files = dc_sums_paths(sums);
    g_ptr_array_insert(files, 0, DC_SUMS_FILE);
    g_autofree char *top =
        g_strconcat(dc_manifest_text(manifest, "name"), "-", dc_manifest_text(manifest, "release"), NULL);
    return dc_archive_write(package->archive, top, folder, files, error);
}

void dc_package_free(DcPackage *package)
{
    if (!package)
        return;
    dc_staging_free(package->staging);
    g_free(package->parent);
    g_free(package->archive);
    g_free(package);
}

bool dc_looks_like_release(const char *path)
{
    return dc_is_archive_name(path) ? dc_archive_holds_release(path) : dc_folder_has(path, DC_MANIFEST_FILE);
}

/* A release whose manifest may be missing. */
static DcRelease *unpack(const char *path, bool tables_only, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        dc_fail(error, DC_ERROR_NOT_FOUND, "%s: no such release", path);
        return NULL;
    }
    g_autoptr(DcRelease) release = g_new0(DcRelease, 1);
    release->path = g_strdup(path);
    release->folder = dc_is_archive_name(path) ? g_dir_make_tmp("depthcrowd-XXXXXX", error) : g_strdup(path);
    release->temporary = release->folder && dc_is_archive_name(path);
    if (!release->folder ||
        (release->temporary && !dc_archive_unpack(path, release->folder, tables_only, error)))
        return NULL;
    if (dc_folder_has(release->folder, DC_MANIFEST_FILE) || dc_folder_has(release->folder, DC_SUMS_FILE))
        return g_steal_pointer(&release);
    dc_fail(error, DC_ERROR_FORMAT, "%s is not a release: it has no " DC_MANIFEST_FILE " or " DC_SUMS_FILE,
            path);
    return NULL;
}

static json_t *load_manifest(const DcRelease *release, GError **error)
{
    g_autofree char *path = g_build_filename(release->folder, DC_MANIFEST_FILE, NULL);
    g_autofree char *shown = g_build_filename(release->path, DC_MANIFEST_FILE, NULL);
    g_autoptr(json_t) manifest = dc_json_load(path, DC_MAX_MANIFEST_BYTES, error);
    if (!manifest ||
        !dc_json_check_format(manifest, shown, DC_RELEASE_FORMAT, DC_RELEASE_FORMAT_VERSION, error))
        return NULL;
    if (dc_manifest_text(manifest, "release") && dc_manifest_text(manifest, "name") &&
        dc_manifest_text(manifest, "kind"))
        return g_steal_pointer(&manifest);
    dc_fail(error, DC_ERROR_FORMAT, "%s: lacks its name, release or kind; fetch the release again", shown);
    return NULL;
}

DcRelease *dc_release_open(const char *path, bool tables_only, GError **error)
{
    g_autoptr(DcRelease) release = unpack(path, tables_only, error);
    return release && (release->manifest = load_manifest(release, error)) ? g_steal_pointer(&release) : NULL;
}

void dc_release_free(DcRelease *release)
{
    if (!release)
        return;
    if (release->temporary)
        dc_path_remove(release->folder, NULL);
    json_decref(release->manifest);
    g_free(release->folder);
    g_free(release->path);
    g_free(release);
}

static int compare_releases(const void *a, const void *b)
{
    return dc_version_compare(dc_manifest_text((*(DcRelease *const *)a)->manifest, "release"),
                              dc_manifest_text((*(DcRelease *const *)b)->manifest, "release"));
}

GPtrArray *dc_releases_in(const char *folder)
{
    GPtrArray *releases = g_ptr_array_new_with_free_func((GDestroyNotify)dc_release_free);
    g_autoptr(GPtrArray) names = dc_folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path =
            g_build_filename(g_str_equal(folder, ".") ? "" : folder, names->pdata[i], NULL);
        bool candidate =
            dc_is_archive_name(path) ? dc_archive_starts_as_release(path) : dc_looks_like_release(path);
        DcRelease *release = candidate ? dc_release_open(path, true, NULL) : NULL;
        if (release)
            g_ptr_array_add(releases, release);
    }
    g_ptr_array_sort(releases, compare_releases);
    return releases;
}

static void compare_sums(GHashTable *listed, GHashTable *found, DcVerdict *verdict)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, listed);
    for (void *path, *expected; g_hash_table_iter_next(&entries, &path, &expected);) {
        const char *hash = g_hash_table_lookup(found, path);
        if (g_strcmp0(hash, expected) != 0)
            g_ptr_array_add(hash ? verdict->changed : verdict->missing, g_strdup(path));
    }
    g_hash_table_iter_init(&entries, found);
    for (void *path; g_hash_table_iter_next(&entries, &path, NULL);) {
        if (g_hash_table_contains(listed, path) || g_str_equal(path, DC_SUMS_FILE))
            continue;
        if (g_pattern_match_simple("__pycache__/loader.*.pyc", path))
            dc_note("note: %s is not checked; Python makes it on importing loader.py", (char *)path);
        else
            g_ptr_array_add(verdict->extra, g_utf8_make_valid(path, -1));
    }
    if (!g_hash_table_contains(listed, DC_MANIFEST_FILE) && !g_hash_table_contains(found, DC_MANIFEST_FILE))
        g_ptr_array_add(verdict->missing, g_strdup(DC_MANIFEST_FILE));
    g_ptr_array_sort(verdict->changed, dc_compare_texts);
    g_ptr_array_sort(verdict->missing, dc_compare_texts);
    g_ptr_array_sort(verdict->extra, dc_compare_texts);
    verdict->files = g_hash_table_size(listed);
}

DcVerdict *dc_release_verify(const char *path, GError **error)
{
    g_autoptr(DcRelease) release = unpack(path, true, error);
    g_autoptr(GHashTable) listed = release ? dc_sums_load(release->folder, error) : NULL;
    if (!listed)
        return NULL;
    g_autoptr(GHashTable) found =
        release->temporary ? dc_archive_sums(path, error) : dc_sums_of_folder(path, error);
    if (!found)
        return NULL;
    g_autoptr(DcVerdict) verdict = g_new0(DcVerdict, 1);
    verdict->changed = g_ptr_array_new_with_free_func(g_free);
    verdict->missing = g_ptr_array_new_with_free_func(g_free);
    verdict->extra = g_ptr_array_new_with_free_func(g_free);
    compare_sums(listed, found, verdict);
    const char *fingerprint = g_hash_table_lookup(found, DC_SUMS_FILE);
    g_strlcpy(verdict->fingerprint, fingerprint ? fingerprint : "", sizeof verdict->fingerprint);

    /* An unchanged manifest that cannot be read is of a newer format. */
    bool intact = dc_verdict_is_intact(verdict);
    verdict->manifest = load_manifest(release, intact ? error : NULL);
    return verdict->manifest || !intact ? g_steal_pointer(&verdict) : NULL;
}

bool dc_verdict_is_intact(const DcVerdict *verdict)
{
    return verdict->changed->len + verdict->missing->len + verdict->extra->len == 0;
}

void dc_verdict_free(DcVerdict *verdict)
{
    if (!verdict)
        return;
    g_ptr_array_unref(verdict->changed);
    g_ptr_array_unref(verdict->missing);
    g_ptr_array_unref(verdict->extra);
    json_decref(verdict->manifest);
    g_free(verdict);
}
