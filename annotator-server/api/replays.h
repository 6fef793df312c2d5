/* The latest replies to requests that carried an Idempotency-Key. A request that is sent again has no
 * effect in any case; this lets it also see the first reply, which may hold a token that is not stored.
 * In memory, for the writer's thread alone. */
#pragma once
#include "lib/http/request.h"

typedef struct DcReplays DcReplays;

DcReplays *dc_replays_new(void);
void dc_replays_free(DcReplays *replays);

void dc_replays_keep(DcReplays *replays, DcRequest *request);
/* True if it has replied. */
bool dc_replays_answer(const DcReplays *replays, DcRequest *request);
