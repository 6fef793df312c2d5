#include "dataset-tools/register/black_out.h"

/* A region holds a black square. JPEG lightens it up to a block of 16 pixels in from its edge. */
enum { SQUARE = 4, BLACK = 4, RINGING = 64, REACH = SQUARE + 16, FAR = UINT8_MAX };

static bool is_empty(const DcDepth *depth, size_t pixel)
{
    return !depth || !dc_depth_is_reading(depth->mm[pixel]);
}

/* Sets `distance` to 0 at the last pixel of each black square without depth, and to FAR elsewhere. */
static bool mark_squares(const DcImage *grey, const DcDepth *old_depth, uint8_t *distance)
{
    g_autofree int *heights = g_new0(int, grey->width); /* of the runs of rows that end at each column */
    bool any = false;
    size_t pixel = 0;
    for (int y = 0; y < grey->height; y++) {
        for (int x = 0, run = 0; x < grey->width; x++, pixel++) {
            run = grey->pixels[pixel] <= BLACK && is_empty(old_depth, pixel) ? run + 1 : 0;
            heights[x] = run >= SQUARE ? heights[x] + 1 : 0;
            distance[pixel] = heights[x] >= SQUARE ? 0 : FAR;
            any |= heights[x] >= SQUARE;
        }
    }
    return any;
}

/* One of the two passes that give the chessboard distance; `step` is 1 or -1. */
static void sweep(uint8_t *distance, int width, int height, int step)
{
    for (int row = 0, y = step > 0 ? 0 : height - 1; row < height; row++, y += step) {
        uint8_t *here = distance + (size_t)y * width;
        const uint8_t *before = row ? here - (ptrdiff_t)step * width : here;
        for (int column = 0, x = step > 0 ? 0 : width - 1; column < width; column++, x += step) {
            int nearest = MIN(before[MAX(x - 1, 0)], before[MIN(x + 1, width - 1)]);
            nearest = MIN(nearest, MIN(before[x], here[column ? x - step : x]));
            here[x] = (uint8_t)MIN(here[x], nearest + 1);
        }
    }
}

DcImage *dc_find_black_outs(const DcImage *grey, const DcDepth *old_depth)
{
    if (old_depth && (old_depth->width != grey->width || old_depth->height != grey->height))
        old_depth = NULL;
    g_autoptr(DcImage) mask = dc_image_new(grey->width, grey->height, 1);
    if (!mark_squares(grey, old_depth, mask->pixels))
        return NULL;
    sweep(mask->pixels, mask->width, mask->height, 1);
    sweep(mask->pixels, mask->width, mask->height, -1);
    for (size_t i = 0; i < (size_t)mask->width * mask->height; i++)
        mask->pixels[i] = mask->pixels[i] <= REACH && grey->pixels[i] <= RINGING && is_empty(old_depth, i);
    return g_steal_pointer(&mask);
}

static bool lands_in(const DcImage *mask, const double place[2])
{
    return place[0] >= 0 && place[0] < mask->width && place[1] >= 0 && place[1] < mask->height &&
           mask->pixels[(size_t)place[1] * mask->width + (size_t)place[0]];
}

bool dc_erase_black_outs(const DcImage *mask, const DcRegistration *registration, DcDepth *raw,
                         DcDepth *depth)
{
    bool leaks = false;
    for (size_t i = 0; i < (size_t)mask->width * mask->height; i++) {
        leaks |= mask->pixels[i] && depth->mm[i];
        depth->mm[i] = mask->pixels[i] ? 0 : depth->mm[i];
    }
    uint16_t none = dc_registration_calibration(registration)->disparity.is_mm ? 0 : DC_KINECT_NO_READING;
    uint16_t *value = raw->mm;
    for (int y = 0; leaks && y < raw->height; y++) {
        for (int x = 0; x < raw->width; x++, value++) {
            double place[2];
            if (dc_registration_locate(registration, x, y, *value, place) && lands_in(mask, place))
                *value = none;
        }
    }
    return leaks;
}
