#include "lib/http/browser.h"

#include <glib.h>

void dc_open_in_browser(const char *url)
{
    if (g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY"))
        g_spawn_async(NULL, (char *[]){"xdg-open", (char *)url, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, NULL, NULL);
}
