#include "collector/device/pairing.h"

#include <math.h>

enum {
    WAITING = 4, /* frames of one stream kept while the other catches up */
    SURELY_NEAREST = DC_KINECT_DEPTH_PERIOD * 49 / 100,
    FARTHEST = DC_KINECT_DEPTH_PERIOD * 60 / 100,
};

typedef struct {
    DcFrame *frame; /* holds one image */
    uint32_t timestamp;
} Half;

struct DcPairing {
    DcPairSink *sink;
    void *data;
    GArray *colors, *depths; /* of Half, oldest first */
    bool has_clock;
    uint32_t last_timestamp;
    gint64 ticks, number; /* of the last depth frame */
};

static void clear_half(void *half)
{
    dc_frame_unref(((Half *)half)->frame);
}

static GArray *new_halves(void)
{
    GArray *halves = g_array_new(FALSE, FALSE, sizeof(Half));
    g_array_set_clear_func(halves, clear_half);
    return halves;
}

DcPairing *dc_pairing_new(DcPairSink *sink, void *data)
{
    DcPairing *pairing = g_new(DcPairing, 1);
    *pairing = (DcPairing){.sink = sink, .data = data, .colors = new_halves(), .depths = new_halves()};
    return pairing;
}

void dc_pairing_free(DcPairing *pairing)
{
    g_array_unref(pairing->colors);
    g_array_unref(pairing->depths);
    g_free(pairing);
}

static gint64 ticks_between(uint32_t from, uint32_t to)
{
    return (int32_t)(to - from);
}

/* Pairs or drops the oldest depth frame, unless a nearer colour frame may still come. */
static bool settle_oldest(DcPairing *pairing, bool is_final)
{
    Half *depth = &g_array_index(pairing->depths, Half, 0), *colors = (Half *)pairing->colors->data;
    guint nearest = 0;
    gint64 lag = G_MAXINT64, newest_lag = -1;
    for (guint i = 0; i < pairing->colors->len; i++) {
        newest_lag = ticks_between(depth->timestamp, colors[i].timestamp);
        if (ABS(newest_lag) < ABS(lag)) {
            lag = newest_lag;
            nearest = i;
        }
    }
    /* A colour frame far ahead is from before a recording started over, and proves nothing. */
    bool has_passed = newest_lag >= 0 && newest_lag < (gint64)WAITING * DC_KINECT_DEPTH_PERIOD;
    if (!is_final && ABS(lag) > SURELY_NEAREST && !has_passed && pairing->depths->len <= WAITING)
        return false;
    if (ABS(lag) <= FARTHEST) {
        /* Half-way between two depth frames, one colour frame can be the nearest to both. */
        bool is_used_up = lag < DC_KINECT_DEPTH_PERIOD - FARTHEST;
        DcImage **color = &colors[nearest].frame->color;
        depth->frame->color = is_used_up ? g_steal_pointer(color) : dc_image_copy(*color);
        depth->frame->color_lag = (double)lag / DC_KINECT_TICKS_PER_SECOND;
        g_array_remove_range(pairing->colors, 0, nearest + is_used_up);
        pairing->sink(g_steal_pointer(&depth->frame), pairing->data);
    }
    g_array_remove_index(pairing->depths, 0);
    return true;
}

static void settle(DcPairing *pairing, bool is_final)
{
    while (pairing->depths->len > 0 && settle_oldest(pairing, is_final))
        continue;
}

void dc_pairing_add_color(DcPairing *pairing, DcImage *color, uint32_t timestamp)
{
    Half half = {dc_frame_new(), timestamp};
    half.frame->color = color;
    if (pairing->colors->len == WAITING)
        g_array_remove_index(pairing->colors, 0);
    g_array_append_val(pairing->colors, half);
    settle(pairing, false);
}

static void advance(DcPairing *pairing, gint64 ticks)
{
    pairing->ticks += ticks;
    pairing->number += MAX(1, llround((double)ticks / DC_KINECT_DEPTH_PERIOD));
}

void dc_pairing_add_depth(DcPairing *pairing, DcDepth *raw, uint32_t timestamp)
{
    /* Time runs backwards only where a recording starts over. */
    gint64 elapsed = ticks_between(pairing->last_timestamp, timestamp);
    if (pairing->has_clock)
        advance(pairing, elapsed > 0 ? elapsed : DC_KINECT_DEPTH_PERIOD);
    pairing->has_clock = true;
    pairing->last_timestamp = timestamp;

    Half half = {dc_frame_new(), timestamp};
    half.frame->raw = raw;
    half.frame->number = pairing->number;
    half.frame->time = (double)pairing->ticks / DC_KINECT_TICKS_PER_SECOND;
    g_array_append_val(pairing->depths, half);
    settle(pairing, false);
}

void dc_pairing_flush(DcPairing *pairing)
{
    settle(pairing, true);
    g_array_set_size(pairing->colors, 0);
}

void dc_pairing_resume(DcPairing *pairing, double seconds)
{
    if (pairing->has_clock)
        advance(pairing, MAX(DC_KINECT_DEPTH_PERIOD, (gint64)(seconds * DC_KINECT_TICKS_PER_SECOND)));
    pairing->has_clock = false;
}
