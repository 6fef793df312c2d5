/* Combining the cues. Each pixel that depth leaves in doubt gets the log-odds of being the object: what the
 * cues say, plus how much more often its colour occurs on the object than round it. */
#include "dataset-tools/objects/turntable/segment.h"

#include "dataset-tools/objects/turntable/pixels.h"

const char *const dc_segment_cue_names[] = {"both", "depth", "color", NULL};

enum { BIN_BITS = 4, BINS = 1 << 3 * BIN_BITS, MIN_PIXELS = 12, CERTAIN = 12 };
static const float most_color_odds = 3;

typedef struct {
    const DcStage *stage;
    const DcImage *color;
    DcImage *flags;
    const uint8_t *to_object, *to_other; /* by depth */
    int band;                            /* how far a depth edge may be from the true one, in pixels */
    float odds[BINS];
} Frame;

static int bin_of(const uint8_t *rgb)
{
    const int drop = 8 - BIN_BITS;
    return (rgb[0] >> drop) << 2 * BIN_BITS | (rgb[1] >> drop) << BIN_BITS | rgb[2] >> drop;
}

/* Spreads each count a little to its neighbours, and turns counts into shares. */
static void smooth(float *counts)
{
    float before[BINS], total = 1e-3f;
    for (int shift = 0; shift < 3 * BIN_BITS; shift += BIN_BITS) {
        memcpy(before, counts, sizeof before);
        for (int bin = 0, step = 1 << shift, last = (1 << BIN_BITS) - 1; bin < BINS; bin++)
            counts[bin] += ((bin >> shift & last ? before[bin - step] : 0) +
                            (~bin >> shift & last ? before[bin + step] : 0)) /
                           8;
    }
    for (int bin = 0; bin < BINS; bin++)
        total += counts[bin];
    for (int bin = 0; bin < BINS; bin++)
        counts[bin] /= total;
}

/* The object's colours are those inside DC_CHOSEN, and the background's those that have a reading nearby, or
 * that the object cannot reach. A colour seen on neither is more likely the object's. */
static void learn_colors(Frame *frame)
{
    g_autofree uint8_t *outside = dc_flags_distance(frame->flags, DC_CHOSEN, false);
    float object[BINS] = {0}, other[BINS] = {0};
    for (int y = 0, i = 0; y < frame->flags->height; y++) {
        for (int x = 0; x < frame->flags->width; x++, i++) {
            uint8_t flags = frame->flags->pixels[i];
            if (outside[i] > 6 * frame->band)
                continue;
            int bin = bin_of(dc_stage_color(frame->stage, frame->color, x, y));
            if (flags & DC_CHOSEN)
                object[bin] += frame->to_other[i] > frame->band / 2 ? 1 : 0.1f;
            else if (frame->to_object[i] > frame->band && (flags & DC_READING || !(flags & DC_IN_REACH)))
                other[bin]++;
        }
    }
    smooth(object);
    smooth(other);
    for (int bin = 0; bin < BINS; bin++) {
        float odds = logf((object[bin] + 4.0f / BINS) / (other[bin] + 0.5f / BINS));
        frame->odds[bin] = CLAMP(odds, -most_color_odds, most_color_odds);
    }
}

static float odds_by_cues(const Frame *frame, int i)
{
    uint8_t flags = frame->flags->pixels[i];
    float inside = (float)frame->to_other[i] / (float)frame->band,
          outside = (float)frame->to_object[i] / (float)frame->band;
    if (flags & DC_RAISED)
        return inside > 1 ? CERTAIN : 1.5f + 2 * inside;
    if (flags & DC_READING)
        return outside > 1 || flags & DC_ON_PLATE ? -CERTAIN : -3 * outside;
    if (!(flags & DC_IN_REACH) && outside > 2)
        return -CERTAIN;
    if (flags & DC_MOVING)
        return 1.5f;
    if (flags & DC_VERIFIED)
        return -1.5f;
    return flags & DC_ON_PLATE || outside <= 2 ? 0 : -1.5f;
}

/* Sets DC_CHOSEN where a pixel and its neighbours favour the object. */
static void decide(const Frame *frame)
{
    int width = frame->flags->width, height = frame->flags->height;
    g_autofree float *odds = g_new(float, (size_t)width *height);
    for (int y = 0, i = 0; y < height; y++) {
        for (int x = 0; x < width; x++, i++) {
            float cues = odds_by_cues(frame, i);
            odds[i] = fabsf(cues) == CERTAIN
                          ? copysignf(most_color_odds, cues)
                          : cues + frame->odds[bin_of(dc_stage_color(frame->stage, frame->color, x, y))];
        }
    }
    uint8_t *flags = frame->flags->pixels;
    for (int i = 0; i < width * height; i++) {
        bool inner = i > width && i < width * (height - 1) - 1;
        float sum =
            inner ? 2 * odds[i] + odds[i - 1] + odds[i + 1] + odds[i - width] + odds[i + width] : odds[i];
        flags[i] = (flags[i] & ~DC_CHOSEN) | (sum > 0 ? DC_CHOSEN : 0);
    }
}

static void copy_flag(DcImage *flags, uint8_t from, bool absent, uint8_t to)
{
    uint8_t *pixels = flags->pixels;
    for (int i = 0, area = flags->width * flags->height; i < area; i++)
        pixels[i] = (pixels[i] & ~to) | (!(pixels[i] & from) == absent ? to : 0);
}

/* Keeps the pieces that depth vouches for, or that stand on the plate, unless they are specks beside the
 * rest. */
static void remove_strays(DcImage *flags, int *members)
{
    int area = flags->width * flags->height, largest = 0;
    for (int pass = 0; pass < 2; pass++) {
        copy_flag(flags, DC_CHOSEN, false, DC_SPARE);
        for (int seed = 0; seed < area; seed++) {
            if (!(flags->pixels[seed] & DC_SPARE))
                continue;
            int count = dc_flags_take_blob(flags, seed, DC_SPARE, members), seen = 0;
            for (int i = 0; i < count; i++)
                seen |= flags->pixels[members[i]];
            bool kept = count >= MIN_PIXELS && seen & (DC_RAISED | DC_ON_PLATE) &&
                        (pass == 0 || count >= largest / (seen & DC_RAISED ? 30 : 4));
            largest = kept ? MAX(largest, count) : largest;
            for (int i = 0; !kept && i < count; i++)
                flags->pixels[members[i]] &= ~DC_CHOSEN;
        }
    }
}

/* Fills specks, and holes through which neither cue has seen the background. */
static void fill_holes(DcImage *flags, int *members)
{
    copy_flag(flags, DC_CHOSEN, true, DC_SPARE);
    for (int seed = 0, area = flags->width * flags->height; seed < area; seed++) {
        if (!(flags->pixels[seed] & DC_SPARE))
            continue;
        int count = dc_flags_take_blob(flags, seed, DC_SPARE, members), open = 0;
        for (int i = 0; i < count; i++) {
            uint8_t own = flags->pixels[members[i]];
            open += own & DC_READING ? !(own & DC_RAISED) : (own & (DC_VERIFIED | DC_MOVING)) == DC_VERIFIED;
        }
        for (int i = 0; seed > 0 && (count < MIN_PIXELS || 4 * open < count) && i < count; i++)
            flags->pixels[members[i]] |= DC_CHOSEN;
    }
}

static int band_of(const DcStage *stage)
{
    return (int)CLAMP(lround(stage->plate.camera.fx / 140), 2, 40);
}

static bool is_seed(uint8_t flags)
{
    return flags & DC_RAISED || (flags & (DC_READING | DC_ON_PLATE)) == DC_ON_PLATE;
}

/* Round all that could be the object, with room to see the colours beside it; may be empty. */
static DcRect window_of(const DcStage *stage, DcImage *flags, int *members)
{
    uint8_t *pixels = flags->pixels;
    int width = flags->width, area = width * flags->height, margin = 6 * band_of(stage);
    for (int i = 0; i < area; i++) {
        int possible = (pixels[i] & DC_RAISED) | ((pixels[i] & (DC_READING | DC_IN_REACH)) == DC_IN_REACH);
        pixels[i] |= possible ? DC_SPARE : 0;
    }
    DcBox box = {width, flags->height, 0, 0};
    for (int seed = 0; seed < area; seed++) {
        int count = pixels[seed] & DC_SPARE && is_seed(pixels[seed])
                        ? dc_flags_take_blob(flags, seed, DC_SPARE, members)
                        : 0;
        for (int i = 0; i < count; i++) {
            int x = members[i] % width, y = members[i] / width;
            box = (DcBox){MIN(box.x_min, x - margin), MIN(box.y_min, y - margin), MAX(box.x_max, x + margin),
                          MAX(box.y_max, y + margin)};
        }
    }
    return box.x_max > 0 ? dc_rect_of_box(box, width, flags->height) : (DcRect){0};
}

static void combine_within(const DcStage *stage, const DcImage *color, DcImage *flags, int *members)
{
    g_autofree uint8_t *to_object = dc_flags_distance(flags, DC_RAISED, false);
    g_autofree uint8_t *to_other = dc_flags_distance(flags, DC_RAISED, true);
    Frame frame = {stage, color, flags, to_object, to_other, band_of(stage), {0}};
    for (int i = 0; i < flags->width * flags->height; i++)
        flags->pixels[i] |= is_seed(flags->pixels[i]) ? DC_CHOSEN : 0;
    for (int round = 0; round < 2; round++) {
        learn_colors(&frame);
        decide(&frame);
        remove_strays(flags, members);
    }
    fill_holes(flags, members);
}

static void combine(const DcStage *stage, const DcImage *color, DcImage *flags, int *members)
{
    DcRect window = window_of(stage, flags, members);
    if (!window.width)
        return;
    g_autoptr(DcImage) part = dc_image_crop(flags, window);
    DcRect region = {stage->region.x + window.x, stage->region.y + window.y, window.width, window.height};
    combine_within(&(DcStage){.plate = stage->plate, .region = region}, color, part, members);
    for (size_t y = 0; y < (size_t)window.height; y++)
        memcpy(flags->pixels + (window.y + y) * flags->width + window.x, part->pixels + y * window.width,
               window.width);
}

DcImage *dc_stage_mask(const DcStage *stage, const DcImage *color, DcImage *flags, DcSegmentCue cue)
{
    int area = flags->width * flags->height;
    g_autofree int *members = g_new(int, area);
    if (cue == DC_CUE_BOTH) {
        combine(stage, color, flags, members);
    } else {
        copy_flag(flags, cue == DC_CUE_DEPTH ? DC_RAISED : DC_MOVING, false, DC_CHOSEN);
        remove_strays(flags, members);
    }
    DcImage *mask = dc_image_new(color->width, color->height, 1);
    for (int y = 0; y < flags->height; y++) {
        uint8_t *row = mask->pixels + (size_t)(stage->region.y + y) * mask->width + stage->region.x;
        for (int x = 0; x < flags->width; x++)
            row[x] = flags->pixels[y * flags->width + x] & DC_CHOSEN ? 255 : 0;
    }
    return mask;
}
