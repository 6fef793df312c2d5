#include "dataset-tools/inpaint/dissection.h"

#include <math.h>

/* Below this, one dense block is quicker than a further cut. */
enum { LEAF_PIXELS = 28, DIRECTIONS = 4 };

/* A pixel's level in direction d is x * normals[d][0] + y * normals[d][1]. Two adjacent levels separate
 * the rest, and a diagonal level has fewer pixels for its length. */
static const int normals[DIRECTIONS][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

typedef struct {
    int direction, level; /* the cut is this level and the next */
    float cost;
} Cut;

typedef struct {
    DcPixel *pixels, *spare;
    int *histograms;
    GArray *tree;
} Dissection;

typedef struct {
    int left, top, right, bottom; /* inclusive */
} Bounds;

static Bounds bounds_of(const DcPixel *pixels, int count)
{
    uint16_t left = UINT16_MAX, top = UINT16_MAX, right = 0, bottom = 0;
    for (int i = 0; i < count; i++) {
        left = MIN(left, pixels[i].x);
        right = MAX(right, pixels[i].x);
        top = MIN(top, pixels[i].y);
        bottom = MAX(bottom, pixels[i].y);
    }
    return (Bounds){left, top, right, bottom};
}

/* The cut with the fewest pixels for the pairs that it separates. */
static Cut best_cut(const DcPixel *pixels, int count, int *histograms)
{
    Bounds bounds = bounds_of(pixels, count);
    int width = bounds.right - bounds.left + 1, height = bounds.bottom - bounds.top + 1;
    const int lowest[] = {bounds.left, bounds.top, bounds.left + bounds.top, bounds.left - bounds.bottom};
    const int start[] = {0, width, width + height, 2 * (width + height), 3 * (width + height)};
    memset(histograms, 0, start[DIRECTIONS] * sizeof *histograms);
    for (int i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (int d = 0; d < DIRECTIONS; d++)
            histograms[start[d] + pixels[i].x * normals[d][0] + pixels[i].y * normals[d][1] - lowest[d]]++;
    }

    Cut best = {.cost = INFINITY};
    for (int d = 0; d < DIRECTIONS; d++) {
        int before = 0;
        for (int bin = start[d] + 1; bin + 2 < start[d + 1]; bin++) {
            before += histograms[bin - 1];
            int size = histograms[bin] + histograms[bin + 1];
            float pairs = (float)before * (float)(count - before - size);
            if ((float)(size + 1) < best.cost * pairs)
                best = (Cut){d, bin - start[d] + lowest[d], (float)(size + 1) / pairs};
        }
    }
    return best;
}

static void dissect(const Dissection *work, int first, int count)
{
    DcPixel *pixels = work->pixels + first;
    Cut cut = count > LEAF_PIXELS ? best_cut(pixels, count, work->histograms) : (Cut){.cost = INFINITY};
    DcSeparator separator = {first, count, -1};
    if (isfinite(cut.cost)) {
        DcPixel *above = work->spare, *on = work->spare + count;
        int below_count = 0, above_count = 0, on_count = 0;
        int nx = normals[cut.direction][0], ny = normals[cut.direction][1];
        for (int i = 0; i < count; i++) {
            DcPixel pixel = pixels[below_count] = above[above_count] = on[on_count] = pixels[i];
            int offset = pixel.x * nx + pixel.y * ny - cut.level;
            below_count += offset < 0;
            above_count += offset > 1;
            on_count += offset == 0 || offset == 1;
        }
        memcpy(pixels + below_count, above, above_count * sizeof *pixels);
        memcpy(pixels + count - on_count, on, on_count * sizeof *pixels);
        dissect(work, first, below_count);
        int first_child = (int)work->tree->len - 1;
        dissect(work, first + below_count, above_count);
        separator = (DcSeparator){first + count - on_count, on_count, first_child};
    }
    g_array_append_val(work->tree, separator);
}

void dc_dissect(DcPixel *pixels, int count, GArray *tree)
{
    Bounds bounds = bounds_of(pixels, count);
    g_autofree DcPixel *spare = g_new(DcPixel, 2 * (size_t)count);
    g_autofree int *histograms =
        g_new(int, 3 * (bounds.right - bounds.left + bounds.bottom - bounds.top + 2));
    dissect(&(Dissection){pixels, spare, histograms, tree}, 0, count);
}
