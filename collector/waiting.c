#include "collector/waiting.h"

#include <math.h>
#include <signal.h>

double dc_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

pthread_t dc_thread_start(void *(*run)(void *), void *data)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    return thread;
}

DcMonitor *dc_monitor_enter(DcMonitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
    return monitor;
}

void dc_monitor_leave(DcMonitor **monitor)
{
    pthread_mutex_unlock(&(*monitor)->mutex);
}

void dc_monitor_wait(DcMonitor *monitor, double seconds)
{
    double whole, fraction = modf(dc_now() + seconds, &whole);
    struct timespec until = {(time_t)whole, (long)(fraction * 1e9)};
    pthread_cond_clockwait(&monitor->changed, &monitor->mutex, CLOCK_MONOTONIC, &until);
}

void dc_monitor_wake(DcMonitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

void dc_interrupt_catch(void)
{
    struct sigaction stop, hang_up;
    dc_shutdown_catch_signals();
    sigaction(SIGTERM, NULL, &stop);
    sigaction(SIGHUP, NULL, &hang_up);
    /* nohup is respected. A closed terminal hangs up twice, so the handler stays. */
    stop.sa_flags = SA_RESTART;
    if (hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &stop, NULL);
}
