/* Reading files and handling paths. */
#include "lib/core/file.h"

#include "lib/core/compare.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_too_large(const char *path, size_t max_bytes, GError **error)
{
    g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
    return dc_fail(error, DC_ERROR_LIMIT, "%s: is larger than the limit of %s", path, limit);
}

static GBytes *read_all(int fd, const char *path, size_t max_bytes, GError **error)
{
    struct stat status = {0};
    fstat(fd, &status);
    if ((size_t)status.st_size > max_bytes) {
        fail_too_large(path, max_bytes, error);
        return NULL;
    }
    /* Room past the stated size shows the end without growing; pipes state none. */
    g_autoptr(GString) data = g_string_sized_new((size_t)status.st_size + 1);
    for (;;) {
        size_t used = data->len;
        g_string_set_size(data, MAX(data->allocated_len - 1, used + 1));
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, data->str + used, data->len - used));
        if (count < 0) {
            dc_fail_errno(error, "%s: cannot read", path);
            return NULL;
        }
        g_string_set_size(data, used + (size_t)count);
        if (data->len > max_bytes) {
            fail_too_large(path, max_bytes, error);
            return NULL;
        }
        if (count == 0)
            return g_string_free_to_bytes(g_steal_pointer(&data));
    }
}

GBytes *dc_file_read(const char *path, size_t max_bytes, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        dc_fail_errno(error, "%s: cannot open", path);
        return NULL;
    }
    GBytes *bytes = read_all(fd, path, max_bytes, error);
    close(fd);
    return bytes;
}

char *dc_file_read_text(const char *path, size_t max_bytes, size_t *length, GError **error)
{
    GBytes *bytes = dc_file_read(path, max_bytes, error);
    if (!bytes)
        return NULL;
    size_t size = 0;
    g_autofree char *text = g_bytes_unref_to_data(bytes, &size);
    const char *bad = NULL;
    if (!g_utf8_validate_len(text, size, &bad)) {
        size_t line = 1;
        for (const char *c = text; c < bad; c++)
            line += *c == '\n';
        dc_fail(error, DC_ERROR_FORMAT, "%s:%zu: is not UTF-8 text; save it as UTF-8", path, line);
        return NULL;
    }
    size_t mark = dc_text_mark_length(text, size);
    if (mark)
        memmove(text, text + mark, size - mark + 1);
    if (length)
        *length = size - mark;
    return g_steal_pointer(&text);
}

GPtrArray *dc_folder_list(const char *path, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        dc_fail_errno(error, "%s: cannot open the folder", path);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (entry->d_name[0] != '.')
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(folder);
    g_ptr_array_sort(names, dc_compare_texts);
    return names;
}

bool dc_folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || dc_fail_errno(error, "%s: cannot make the folder", path);
}

bool dc_folder_sync(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (fd >= 0 && fsync(fd) == 0) || dc_fail_errno(error, "%s: cannot write the folder", path);
    if (fd >= 0)
        close(fd);
    return synced;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

bool dc_path_remove(const char *path, GError **error)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           dc_fail_errno(error, "%s: cannot remove", path);
}

bool dc_path_check_apart(const char *output, const char *input, GError **error)
{
    g_autofree char *real_output = realpath(output, NULL);
    g_autofree char *real_input = realpath(input, NULL);
    if (!real_output || !real_input || !g_str_has_prefix(real_input, real_output))
        return true;
    char next = real_input[strlen(real_output)];
    if (next != '\0' && next != '/')
        return true;
    return dc_fail(error, DC_ERROR_USAGE, "%s: would overwrite the input %s; name another output", output,
                   input);
}
