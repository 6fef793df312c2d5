#include "collector/viewfinder/preview.h"

#include <string.h>

enum { WIDEST_SHADOW = 24 };

static void mark(DcImage *picture, size_t pixel)
{
    memcpy(picture->pixels + 3 * pixel, (uint8_t[]){0, 255, 200}, 3);
}

/* The last reading met along a row or a column. */
typedef struct {
    int place;
    uint16_t mm;
} Last;

/* How many pixels back the near side of a step in depth lies, or -1 if there is no step. A step may span a
 * gap, since near things cast a shadow without readings. */
static int near_side(Last *last, int place, uint16_t mm)
{
    Last before = *last;
    *last = (Last){place, mm};
    int near = MIN(before.mm, mm), far = MAX(before.mm, mm), gap = place - before.place;
    if (near == 0 || gap > WIDEST_SHADOW || far - near < 30 + near * (gap + 8) / 200)
        return -1;
    return before.mm < mm ? gap : 0;
}

static void draw_outlines(DcImage *picture, const DcDepth *depth)
{
    g_autofree Last *above = g_new0(Last, depth->width);
    size_t width = depth->width, pixel = 0;
    for (int y = 0; y < depth->height; y++) {
        Last left = {0};
        for (int x = 0; x < depth->width; x++, pixel++) {
            if (!dc_depth_is_reading(depth->mm[pixel]))
                continue;
            int across = near_side(&left, x, depth->mm[pixel]),
                down = near_side(&above[x], y, depth->mm[pixel]);
            if (across >= 0)
                mark(picture, pixel - across);
            if (down >= 0)
                mark(picture, pixel - down * width);
        }
    }
}

DcImage *dc_preview(const DcImage *color, const DcDepth *depth, bool outlines)
{
    size_t bytes = (size_t)3 * color->width * color->height;
    g_autoptr(DcImage) painted = dc_depth_false_color(depth);
    DcImage *picture = dc_image_new(color->width, 2 * color->height, 3);
    memcpy(picture->pixels, color->pixels, bytes);
    memcpy(picture->pixels + bytes, painted->pixels, bytes);
    if (outlines)
        draw_outlines(picture, depth);
    return picture;
}
