#include "tests/support/bundle.h"

#include "lib/core/file.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_FILES = 12 };

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, end - from, text, strlen(text));
    return found ? found : end;
}

bool dc_bundle_next(DcBundle *bundle)
{
    const char *end = (const char *)bundle->rest + bundle->rest_size;
    const char *start = find((const char *)bundle->rest, end, "==> "), *name_end = find(start, end, " <==\n");
    if (name_end == end || bundle->count++ == MAX_FILES)
        return false;
    const char *body = name_end + strlen(" <==\n"), *next = find(body, end, "==> ");
    size_t length = CLAMP(name_end - start - 4, 0, 60);
    memcpy(bundle->name, start + 4, length);
    bundle->name[length] = '\0';
    bundle->body = (const uint8_t *)body;
    bundle->size = next - body;
    bundle->rest = (const uint8_t *)next;
    bundle->rest_size = end - next;
    return true;
}

/* In place and with few system calls, as those are most of a fuzzer's run. */
static void write_file(const char *path, const DcBundle *bundle)
{
    int fd = creat(path, 0600);
    if (fd < 0) {
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0700);
        fd = creat(path, 0600);
    }
    if (fd >= 0) {
        g_assert_cmpint(write(fd, bundle->body, bundle->size), ==, bundle->size);
        close(fd);
    }
}

/* Most changes to an input leave its names alone, and then its files are only overwritten. */
static void clear_if_names_differ(const char *folder, DcBundle bundle)
{
    static char last[MAX_FILES * sizeof bundle.name];
    char names[sizeof last] = "";
    while (dc_bundle_next(&bundle))
        g_strlcpy(names + (bundle.count - 1) * sizeof bundle.name, bundle.name, sizeof bundle.name);
    if (memcmp(names, last, sizeof last) != 0)
        dc_path_remove(folder, NULL);
    memcpy(last, names, sizeof last);
}

char *dc_bundle_unpack(const uint8_t *data, size_t size)
{
    g_autofree char *folder = dc_test_scratch("bundle");
    DcBundle bundle = {.rest = data, .rest_size = size};
    clear_if_names_differ(folder, bundle);
    char *top = NULL;
    while (dc_bundle_next(&bundle)) {
        if (strstr(bundle.name, ".."))
            continue;
        g_autofree char *path = g_build_filename(folder, bundle.name, NULL);
        write_file(path, &bundle);
        if (!top)
            top = g_strdup_printf("%s/%.*s", folder, (int)strcspn(bundle.name, "/"), bundle.name);
    }
    return top ? top : g_steal_pointer(&folder);
}
