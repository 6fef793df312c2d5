/* One process at a time writes to a project. */
#pragma once
#include "lib/core/error.h"

/* Gives a descriptor whose closing, also by the process's death, ends the lock; or -1, with
 * DC_ERROR_CONFLICT if another process has it. */
int dc_project_lock(const char *folder, GError **error);
