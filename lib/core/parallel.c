#include "lib/core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

static int chosen_threads;
static _Thread_local bool in_loop;

int dc_threads(void)
{
    if (chosen_threads)
        return chosen_threads;
    /* A batch scheduler or taskset may allow fewer cores than the machine has. */
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}

void dc_threads_set(int threads)
{
    chosen_threads = threads;
}

typedef struct {
    size_t count;
    DcParallelBody *body;
    void *data;
    atomic_size_t next;
    atomic_bool failed;
} Loop;

typedef struct {
    Loop *loop;
    int number;
    pthread_t thread;
    size_t failed_index; /* SIZE_MAX if none */
    GError *error;
} Worker;

static void *work(void *argument)
{
    Worker *worker = argument;
    Loop *loop = worker->loop;
    in_loop = true;
    while (!loop->failed) {
        size_t index = loop->next++;
        if (index >= loop->count)
            break;
        if (!loop->body(index, worker->number, loop->data, &worker->error)) {
            worker->failed_index = index;
            loop->failed = true;
        }
    }
    in_loop = false;
    return NULL;
}

bool dc_parallel_for(size_t count, DcParallelBody *body, void *data, GError **error)
{
    size_t wanted = in_loop ? 1 : MIN(count, (size_t)dc_threads());
    if (wanted <= 1) {
        for (size_t index = 0; index < count; index++)
            if (!body(index, 0, data, error))
                return false;
        return true;
    }
    Loop loop = {.count = count, .body = body, .data = data};
    g_autofree Worker *workers = g_new(Worker, wanted);
    for (size_t i = 0; i < wanted; i++)
        workers[i] = (Worker){.loop = &loop, .number = (int)i, .failed_index = SIZE_MAX};
    size_t started = 1;
    while (started < wanted && pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);

    Worker *first_failure = &workers[0];
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].failed_index < first_failure->failed_index)
            first_failure = &workers[i];
    }
    if (first_failure->error)
        g_propagate_error(error, g_steal_pointer(&first_failure->error));
    for (size_t i = 0; i < started; i++)
        g_clear_error(&workers[i].error);
    return !loop.failed;
}
