/* Calls to a running server, with any role's token. */
#pragma once
#include "lib/core/json.h"

typedef struct DcSimRemote DcSimRemote;

/* `link` is any of the server's links; only its origin is used. */
DcSimRemote *dc_sim_remote_new(const char *link, GError **error);
void dc_sim_remote_free(DcSimRemote *remote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSimRemote, dc_sim_remote_free)

/* `call` is such as "POST tasks/claim"; `token` and `body` may be NULL. Waits out the rate limit. */
GBytes *dc_sim_fetch(DcSimRemote *remote, const char *token, const char *call, const char *body,
                     GError **error);
/* The same for JSON. Takes the reference to `body`; an empty reply reads as {}. */
json_t *dc_sim_call(DcSimRemote *remote, const char *token, const char *call, json_t *body, GError **error);
