/* Shared by the files of this folder. */
#pragma once
#include "collector/spool/spool.h"

json_t *dc_record_load(const DcSpool *spool, DcTray tray, const char *id, GError **error);
bool dc_record_save(const json_t *record, const char *folder, GError **error);
