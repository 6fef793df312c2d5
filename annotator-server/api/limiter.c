#include "annotator-server/api/limiter.h"

#include <stdatomic.h>

enum { BUCKETS = 16384 };

struct DcLimiter {
    gint64 interval;                 /* nanoseconds that one request costs */
    _Atomic gint64 full_at[BUCKETS]; /* when the bucket will have filled up again */
};

DcLimiter *dc_limiter_new(double per_second)
{
    DcLimiter *limiter = g_new0(DcLimiter, 1);
    limiter->interval = (gint64)(1e9 / per_second);
    return limiter;
}

bool dc_limiter_allow(DcLimiter *limiter, guint64 key)
{
    _Atomic gint64 *bucket = &limiter->full_at[key % BUCKETS];
    gint64 now = g_get_monotonic_time() * 1000, old = *bucket, next;
    do {
        next = MAX(old, now) + limiter->interval;
        if (next - now > DC_LIMITER_BURST_SECONDS * (gint64)1e9)
            return false;
    } while (!atomic_compare_exchange_weak(bucket, &old, next));
    return true;
}
