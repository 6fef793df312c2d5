/* A progress bar with the time left, shown on a terminal once work has taken a second. */
#pragma once
#include <glib.h>

typedef struct DcProgress DcProgress;

DcProgress *dc_progress_new(const char *label, size_t total);
/* Thread-safe; NULL does nothing. */
void dc_progress_advance(DcProgress *progress, size_t steps);
/* Erases the bar. */
void dc_progress_free(DcProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcProgress, dc_progress_free)
