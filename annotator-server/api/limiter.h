/* Rate limits: a token bucket for each caller, in constant memory. Thread-safe. */
#pragma once
#include <glib.h>
#include <stdbool.h>

enum { DC_LIMITER_BURST_SECONDS = 30 };

typedef struct DcLimiter DcLimiter;

/* Free with g_free. */
DcLimiter *dc_limiter_new(double per_second);
/* Callers whose keys are equal modulo 16,384 share a bucket. */
bool dc_limiter_allow(DcLimiter *limiter, guint64 key);
