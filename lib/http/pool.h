/* Threads that take jobs from a queue, first come first served. */
#pragma once

typedef struct DcPool DcPool;

/* `thread` is below the pool's size: use it to pick a resource that must not be shared. */
typedef void DcPoolJob(void *job, int thread);

DcPool *dc_pool_new(int threads, DcPoolJob *run);
void dc_pool_push(DcPool *pool, void *job);
/* Finishes the queued jobs first. */
void dc_pool_free(DcPool *pool);
