#include "collector/capture/hints.h"

#include <math.h>

enum {
    JUDGED_WIDTH = 640, /* larger pictures are shrunk to this first */
    DARK_LEVEL = 64,    /* too dark if nine pixels in ten are below it */
    NEAR_MM = 600,      /* a Kinect goes blind soon after this */
};
static const double LEAST_SHARPNESS = 0.34, MOST_NEAR = 0.12, MOST_HOLES = 0.35, SAME_VIEW = 0.9;

static const struct {
    const char *name, *advice;
} HINTS[] = {
    {"dark", "Too dark. Turn on a light or open the curtains."},
    {"blur", "Blurred. Hold still, or set the camera down."},
    {"too_close", "Too close. Step back to about a metre."},
    {"holes", "Much of the depth is missing. Avoid sunlight, glass and things very near."},
    {"same_view", "Nearly the same as an earlier picture. Move, or turn to something else."},
};

static bool is_dark(const DcImage *grey)
{
    size_t count = (size_t)grey->width * grey->height, dark = 0;
    for (size_t i = 0; i < count; i++)
        dark += grey->pixels[i] < DARK_LEVEL;
    return dark * 10 > count * 9;
}

/* At the strong edges met along `step`, the share of the rise over eight pixels that happens within two. */
static double sharpness_along(const DcImage *grey, ptrdiff_t step)
{
    enum { REACH = 4, STRONG = 40, ENOUGH_RISE = 100 * STRONG };
    double steep = 0, whole = 0;
    for (int y = REACH; y < grey->height - REACH; y += 2) {
        const uint8_t *p = grey->pixels + (size_t)y * grey->width + REACH;
        for (int x = REACH; x < grey->width - REACH; x++, p++) {
            int rise = ABS(p[REACH * step] - p[-REACH * step]), middle = p[step] - p[-step];
            if (rise >= STRONG) {
                steep += (double)(middle * middle) / rise;
                whole += rise;
            }
        }
    }
    return whole < ENOUGH_RISE ? 1 : sqrt(steep / whole);
}

/* Motion blurs one direction only. */
static bool is_blurred(const DcImage *grey)
{
    return fmin(sharpness_along(grey, 1), sharpness_along(grey, grey->width)) < LEAST_SHARPNESS;
}

/* The rim is left out: a Kinect's depth camera sees less than its colour camera. */
static unsigned judge_depth(const DcDepth *depth)
{
    double count = 0, holes = 0, near = 0;
    for (int y = depth->height / 8; y < depth->height - depth->height / 8; y += 2) {
        for (int x = depth->width / 8; x < depth->width - depth->width / 8; x += 2) {
            uint16_t mm = depth->mm[(size_t)y * depth->width + x];
            count++;
            holes += !dc_depth_is_reading(mm);
            near += dc_depth_is_reading(mm) && mm < NEAR_MM;
        }
    }
    return (near > MOST_NEAR * (count - holes) ? DC_HINT_TOO_CLOSE : 0) |
           (holes > MOST_HOLES * count ? DC_HINT_HOLES : 0);
}

static void sign(const DcImage *grey, DcView *view)
{
    enum { CELLS = G_N_ELEMENTS(view->signature) };
    g_autoptr(DcImage) tiny = dc_image_resize(grey, DC_VIEW_COLUMNS, DC_VIEW_ROWS);
    double sum = 0, squares = 0;
    for (int i = 0; i < CELLS; i++) {
        sum += tiny->pixels[i];
        squares += tiny->pixels[i] * tiny->pixels[i];
    }
    double length = sqrt(fmax(squares - sum * sum / CELLS, 1));
    for (int i = 0; i < CELLS; i++)
        view->signature[i] = (float)((tiny->pixels[i] - sum / CELLS) / length);
}

DcView dc_view_judge(const DcImage *color, const DcDepth *depth)
{
    g_autoptr(DcImage) full = dc_image_grey(color);
    int height = MAX(1, full->height * JUDGED_WIDTH / full->width);
    g_autoptr(DcImage) shrunk =
        full->width > JUDGED_WIDTH ? dc_image_resize(full, JUDGED_WIDTH, height) : NULL;
    const DcImage *grey = shrunk ? shrunk : full;
    DcView view = {.hints = judge_depth(depth)};
    view.hints |= is_dark(grey) ? DC_HINT_DARK : is_blurred(grey) ? DC_HINT_BLUR : 0;
    sign(grey, &view);
    return view;
}

unsigned dc_view_hints(const DcView *view, const GArray *taken)
{
    for (guint i = 0; i < taken->len; i++) {
        double correlation = 0;
        for (size_t cell = 0; cell < G_N_ELEMENTS(view->signature); cell++)
            correlation += view->signature[cell] * g_array_index(taken, DcView, i).signature[cell];
        if (correlation > SAME_VIEW)
            return view->hints | DC_HINT_SAME_VIEW;
    }
    return view->hints;
}

json_t *dc_hints_json(unsigned hints)
{
    json_t *names = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(HINTS); i++)
        if (hints >> i & 1)
            json_array_append_new(names, json_string(HINTS[i].name));
    return names;
}

json_t *dc_hints_advice(void)
{
    json_t *advice = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(HINTS); i++)
        json_object_set_new(advice, HINTS[i].name, json_string(HINTS[i].advice));
    return advice;
}
