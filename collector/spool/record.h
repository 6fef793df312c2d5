/* Shared by the files of this folder. */
#pragma once
#include "collector/spool/spool.h"

bool dc_spool_has(const DcSpool *spool, DcTray tray, const char *id);
bool dc_spool_fail_missing(const char *id, GError **error);

json_t *dc_record_load(const DcSpool *spool, DcTray tray, const char *id, GError **error);
bool dc_record_save(const json_t *record, const char *folder, GError **error);
