/* Threads that wait for each other, for time to pass, and for Ctrl+C. */
#pragma once
#include "lib/http/shutdown.h"

#include <glib.h>
#include <pthread.h>

/* Seconds on a clock that never steps. */
double dc_now(void);

/* A thread that receives no signals. */
pthread_t dc_thread_start(void *(*run)(void *), void *data);

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} DcMonitor;

#define DC_MONITOR_INIT ((DcMonitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

DcMonitor *dc_monitor_enter(DcMonitor *monitor);
void dc_monitor_leave(DcMonitor **monitor);
/* Holds the monitor until the end of the block. */
#define DC_HOLD(monitor) \
    __attribute__((cleanup(dc_monitor_leave), unused)) DcMonitor *held = dc_monitor_enter(monitor)

/* With the monitor held. */
void dc_monitor_wait(DcMonitor *monitor, double seconds);
void dc_monitor_wake(DcMonitor *monitor);

/* From now on Ctrl+C, termination or a closed terminal only ends dc_shutdown_wait(). */
void dc_interrupt_catch(void);
