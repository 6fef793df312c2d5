#pragma once
#include <stdbool.h>

/* Whether plain HTTP to this host stays on one machine or a private network. An IPv6 address has no brackets.
 */
bool dc_host_is_nearby(const char *host);
