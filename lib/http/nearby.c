#include "lib/http/nearby.h"

#include <glib.h>

bool dc_host_is_nearby(const char *host)
{
    /* Loopback and private addresses, and names that no public DNS resolves. */
    static const char nearby[] = "^((127|10)(\\.\\d+){3}|(192\\.168|172\\.(1[6-9]|2\\d|3[01]))(\\.\\d+){2}|"
                                 "::1|f[cd][0-9a-f]{2}:[0-9a-f:]*|"
                                 "[a-z][a-z0-9-]*|.*\\.(localhost|local|lan|internal|home\\.arpa))$";
    return g_regex_match_simple(nearby, host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
