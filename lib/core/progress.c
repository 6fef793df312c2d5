#include "lib/core/progress.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 24, FIRST_DRAW_US = 1000000, REDRAW_US = 200000 };

struct DcProgress {
    char *label;
    size_t total;
    bool on_terminal;
    gint64 started;
    atomic_size_t done;
    _Atomic gint64 next_draw;
};

DcProgress *dc_progress_new(const char *label, size_t total)
{
    DcProgress *progress = g_new0(DcProgress, 1);
    progress->label = g_strdup(label);
    progress->total = total;
    progress->on_terminal = isatty(STDERR_FILENO);
    progress->started = g_get_monotonic_time();
    progress->next_draw = progress->started + FIRST_DRAW_US;
    return progress;
}

void dc_progress_advance(DcProgress *progress, size_t steps)
{
    if (!progress || !progress->on_terminal)
        return;
    size_t done = atomic_fetch_add(&progress->done, steps) + steps;
    gint64 now = g_get_monotonic_time(), due = progress->next_draw;
    if (now < due || !done || !atomic_compare_exchange_strong(&progress->next_draw, &due, now + REDRAW_US))
        return;
    double share = (double)done / (double)MAX(done, progress->total);
    int left = (int)((double)(now - progress->started) / G_USEC_PER_SEC * (1 - share) / share) + 1;
    char bar[BAR_CELLS + 1] = {0};
    for (int cell = 0; cell < BAR_CELLS; cell++)
        bar[cell] = cell < share * BAR_CELLS ? '#' : '.';
    fprintf(stderr, "\r\033[K%.32s [%s] %3.0f%%  %d:%02d left", progress->label, bar, 100 * share, left / 60,
            left % 60);
}

void dc_progress_free(DcProgress *progress)
{
    if (!progress)
        return;
    if (progress->next_draw != progress->started + FIRST_DRAW_US)
        fputs("\r\033[K", stderr);
    g_free(progress->label);
    g_free(progress);
}
