/* The record of maintainers' actions. Each API call of theirs that changes something is added for them. */
#pragma once
#include "annotator-server/storage/db.h"

/* `account` is 0 for the server itself. Takes the reference to `detail`, an object. */
void dc_log_add(DcDb *db, gint64 account, const char *action, json_t *detail);
json_t *dc_log_json(DcDb *db, gint64 before, int limit);
