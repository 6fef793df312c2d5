#include "lib/http/pool.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

struct DcPool {
    DcPoolJob *run;
    pthread_t *threads;
    int size;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    GQueue jobs;
    int started;
    bool closing;
};

static void *take_jobs(void *data)
{
    DcPool *pool = data;
    pthread_mutex_lock(&pool->lock);
    int thread = pool->started++;
    for (;;) {
        void *job = g_queue_pop_head(&pool->jobs);
        if (job) {
            pthread_mutex_unlock(&pool->lock);
            pool->run(job, thread);
            pthread_mutex_lock(&pool->lock);
        } else if (pool->closing) {
            break;
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

DcPool *dc_pool_new(int threads, DcPoolJob *run)
{
    DcPool *pool = g_new(DcPool, 1);
    *pool = (DcPool){.run = run,
                     .threads = g_new(pthread_t, threads),
                     .size = threads,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < threads; i++)
        if (pthread_create(&pool->threads[i], NULL, take_jobs, pool))
            g_error("cannot start a thread");
    return pool;
}

void dc_pool_push(DcPool *pool, void *job)
{
    pthread_mutex_lock(&pool->lock);
    g_queue_push_tail(&pool->jobs, job);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void dc_pool_free(DcPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->size; i++)
        pthread_join(pool->threads[i], NULL);
    g_free(pool->threads);
    g_free(pool);
}
