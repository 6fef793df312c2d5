/* Loops spread over the cores. */
#pragma once
#include "lib/core/error.h"

/* The value of --threads, or the number of cores. */
int dc_threads(void);
void dc_threads_set(int threads);

/* `worker` is below dc_threads() and unique among the running calls of one loop: use it to pick scratch
 * memory. Write results by `index`, so that they do not depend on the thread count. */
typedef bool DcParallelBody(size_t index, int worker, void *data, GError **error);

/* Runs `body` for each index below `count`, in rising order of start. After a failure no more are
 * started, and the error of the lowest index is reported. A loop inside another runs on its caller's
 * thread. Threads are started per loop, which costs some 50 microseconds. */
bool dc_parallel_for(size_t count, DcParallelBody *body, void *data, GError **error);
