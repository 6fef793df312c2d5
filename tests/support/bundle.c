#include "tests/support/bundle.h"

#include "lib/core/file.h"
#include "tests/support/support.h"

enum { MAX_FILES = 12 };

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, end - from, text, strlen(text));
    return found ? found : end;
}

char *dc_bundle_unpack(const uint8_t *data, size_t size)
{
    g_autofree char *folder = dc_test_scratch("bundle");
    dc_path_remove(folder, NULL);
    char *top = NULL;
    const char *end = (const char *)data + size, *at = find((const char *)data, end, "==> ");
    for (int count = 0; count < MAX_FILES && find(at, end, " <==\n") < end; count++) {
        const char *name_end = find(at, end, " <==\n"), *body = name_end + strlen(" <==\n");
        g_autofree char *name = g_strndup(at + 4, CLAMP(name_end - at - 4, 0, 60));
        at = find(body, end, "==> ");
        if (strstr(name, ".."))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        dc_file_write(path, body, at - body, DC_WRITE_DEFAULT, NULL);
        if (!top)
            top = g_strdup_printf("%s/%.*s", folder, (int)strcspn(name, "/"), name);
    }
    return top ? top : g_steal_pointer(&folder);
}
