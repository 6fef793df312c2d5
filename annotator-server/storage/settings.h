/* Settings. Each is declared, with its limits and default, under the Settings schema in any file of
 * schemas/openapi/. Reading one is a hash look-up; what is returned lasts until the transaction ends. */
#pragma once
#include "annotator-server/storage/db.h"

/* Call once, before any is read. Takes the reference. */
void dc_settings_set_defaults(json_t *defaults);

/* They belong to the connection's thread, so a reply, which another thread frees, takes a copy. */
json_t *dc_settings(DcDb *db);
gint64 dc_setting_int(DcDb *db, const char *name);
double dc_setting_real(DcDb *db, const char *name);
bool dc_setting_flag(DcDb *db, const char *name);
const char *dc_setting_text(DcDb *db, const char *name);

/* Rises with every change. */
gint64 dc_settings_revision(DcDb *db);
void dc_settings_update(DcDb *db, json_t *changes);
