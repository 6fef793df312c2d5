#include "dataset-tools/detect/pyramid.h"

#include "dataset-tools/detect/cell_features.h"
#include "dataset-tools/detect/depth_histograms.h"
#include "dataset-tools/detect/hog.h"
#include "dataset-tools/detect/kernels/kernels.h"
#include "dataset-tools/inpaint/inpaint.h"
#include "dataset-tools/stats/size.h"

#include <string.h>

enum { MAX_LEVELS = 64, FEWEST_CELLS = 3 };

static const DcFeatures hoc_features = DC_FEATURE_BIT(DC_FEATURE_HOC8 + 1) - DC_FEATURE_BIT(DC_FEATURE_HOC1);

void dc_frame_clear(DcFrame *frame)
{
    g_clear_pointer(&frame->color, dc_image_free);
    g_clear_pointer(&frame->depth, dc_depth_free);
    g_clear_pointer(&frame->filled, dc_depth_free);
}

static double factor_of_step(int step)
{
    return exp2((double)step / DC_INTERVAL);
}

/* Sets the levels' sizes and returns their number. Rows share the padding between them, and so do planes. */
static int plan_levels(int width, int height, DcFeatures features, DcLevel levels[MAX_LEVELS])
{
    for (int i = 0;; i++) {
        double cell = ldexp(DC_FINEST_CELL * factor_of_step(i % DC_INTERVAL), i / DC_INTERVAL);
        int columns = (int)lround(width / cell), rows = (int)lround(height / cell);
        if (MIN(columns, rows) < FEWEST_CELLS)
            return i;
        levels[i] = (DcLevel){.columns = columns, .rows = rows, .cell = cell, .features = features};
        levels[i].stride = columns + DC_PADDING;
        levels[i].plane = levels[i].stride * (rows + DC_PADDING);
    }
}

/* Cells before a level's first plane and after its last, for the padding and for tiles that stick out. */
static size_t lead_in(const DcLevel *level)
{
    return (size_t)(level->stride + 1) * DC_PADDING;
}

static size_t level_values(const DcLevel *level)
{
    size_t channels = (size_t)DC_GROUP * dc_features_groups(level->features);
    return channels * level->plane + DC_GROUP * (lead_in(level) + (size_t)(level->stride + 1) * DC_TILE);
}

size_t dc_pyramid_bytes(int width, int height, DcFeatures features)
{
    DcLevel levels[MAX_LEVELS];
    size_t bytes = sizeof(uint16_t) * width * height;
    for (int i = plan_levels(width, height, features, levels); i-- > 0;)
        bytes += level_values(&levels[i]) + sizeof(int16_t) * levels[i].columns * levels[i].rows;
    return bytes;
}

DcPyramid *dc_pyramid_new_blank(int width, int height, DcFeatures features, bool with_depth, bool exact)
{
    DcLevel levels[MAX_LEVELS];
    DcPyramid *pyramid = g_atomic_rc_box_new0(DcPyramid);
    *pyramid = (DcPyramid){.width = width, .height = height, .features = features};
    int count = pyramid->level_count = plan_levels(width, height, features, levels);
    size_t values = 0, cells = 0;
    for (int i = 0; i < count; i++) {
        values += level_values(&levels[i]);
        cells += with_depth ? (size_t)levels[i].columns * levels[i].rows : 0;
    }
    size_t exact_bytes = exact ? values * sizeof(float) : 0;
    pyramid->bytes = exact_bytes + values + cells * sizeof(int16_t);
    float *floats = pyramid->memory = g_malloc0(pyramid->bytes + 1);
    uint8_t *bytes = (uint8_t *)pyramid->memory + exact_bytes;
    int16_t *distances = (int16_t *)(bytes + values);
    for (DcLevel *level = levels; level < levels + count; level++) {
        level->cells = bytes + DC_GROUP * lead_in(level);
        bytes += level_values(level);
        if (exact) {
            level->exact = floats + lead_in(level);
            floats += level_values(level);
        }
        if (with_depth) {
            level->distance = distances;
            distances += level->columns * level->rows;
        }
    }
    pyramid->levels = g_memdup2(levels, count * sizeof *levels);
    return pyramid;
}

DcPyramid *dc_pyramid_ref(DcPyramid *pyramid)
{
    return g_atomic_rc_box_acquire(pyramid);
}

static void pyramid_clear(void *data)
{
    DcPyramid *pyramid = data;
    g_clear_pointer(&pyramid->depth, dc_depth_free);
    g_free(pyramid->levels);
    g_free(pyramid->memory);
}

void dc_pyramid_unref(DcPyramid *pyramid)
{
    g_atomic_rc_box_release_full(pyramid, pyramid_clear);
}

static void describe_pixels(const DcPlanes *image, DcFeatures wanted, const DcGrid *grids, int count)
{
    for (DcFeature hog = DC_FEATURE_HOG; hog <= DC_FEATURE_DEPTH_HOG; hog++)
        if (dc_features_have(wanted, hog))
            dc_hog(image, hog, grids, count);
    if (wanted & hoc_features)
        dc_curvature_histograms(image, grids, count);
    for (int i = 0; i < count && dc_features_have(wanted, DC_FEATURE_DEPTH_HISTOGRAM); i++)
        dc_depth_histogram(image, grids[i]);
}

/* For features of pixels: each scaled image makes a level of 8-pixel cells, and the five largest also make
 * the first octave, of 4-pixel cells. */
static void fill_from_pixels(DcPyramid *pyramid, const DcPlanes *full, DcFeatures wanted)
{
    wanted &= pyramid->features;
    for (int step = 0; wanted && step < MIN(DC_INTERVAL, pyramid->level_count); step++) {
        double factor = factor_of_step(step);
        g_autoptr(DcPlanes) scaled = step ? dc_planes_shrink(full, factor, (int)lround(full->width / factor),
                                                             (int)lround(full->height / factor))
                                          : NULL;
        int coarse = step + DC_INTERVAL;
        bool has_coarse = coarse < pyramid->level_count;
        DcGrid grids[] = {{&pyramid->levels[step], 4}, {has_coarse ? &pyramid->levels[coarse] : NULL, 8}};
        describe_pixels(scaled ? scaled : full, wanted, grids, 1 + has_coarse);
        while ((coarse += DC_INTERVAL) < pyramid->level_count) {
            DcPlanes *half = dc_planes_halve(scaled ? scaled : full);
            dc_planes_free(scaled);
            scaled = half;
            describe_pixels(scaled, wanted, &(DcGrid){&pyramid->levels[coarse], 8}, 1);
        }
    }
}

static void store_cells(DcPyramid *pyramid, DcLevel *level, const DcPlanes *cells, DcFeature feature)
{
    if (feature != DC_FEATURE_COUNT) {
        dc_channels_store(cells, feature, level);
        return;
    }
    for (int y = 0; y < level->rows; y++)
        memcpy(level->distance + y * level->columns, dc_planes_row(cells, 0, y),
               level->columns * sizeof *level->distance);
    dc_distance_features(level, pyramid->focal_length);
}

/* For means over cells, from channels at half the image's resolution. DC_FEATURE_COUNT stands for distance.
 */
static void fill_from_means(DcPyramid *pyramid, const DcPlanes *half, DcFeature feature)
{
    if (feature != DC_FEATURE_COUNT && !dc_features_have(pyramid->features, feature))
        return;
    DcPlanes *cells[MAX_LEVELS];
    for (int i = 0; i < pyramid->level_count; i++) {
        DcLevel *level = &pyramid->levels[i];
        bool first_octave = i < DC_INTERVAL;
        const DcPlanes *from = i == 0 ? half : cells[first_octave ? 0 : i - DC_INTERVAL];
        cells[i] =
            dc_planes_shrink(from, i && first_octave ? factor_of_step(i) : 2, level->columns, level->rows);
        store_cells(pyramid, level, cells[i], feature);
    }
    for (int i = 0; i < pyramid->level_count; i++)
        dc_planes_free(cells[i]);
}

static void fill_from_color(DcPyramid *pyramid, const DcImage *image)
{
    g_autoptr(DcPlanes) color = dc_planes_of_color(image);
    fill_from_pixels(pyramid, color, DC_FEATURE_BIT(DC_FEATURE_HOG));
    if (dc_features_have(pyramid->features, DC_FEATURE_COLOR)) {
        g_autoptr(DcPlanes) half = dc_planes_halve(color);
        g_autoptr(DcPlanes) channels = dc_color_channels(half);
        fill_from_means(pyramid, channels, DC_FEATURE_COLOR);
    }
}

static void fill_from_depth(DcPyramid *pyramid, const DcDepth *filled, DcIntrinsics camera)
{
    g_autoptr(DcPlanes) depth = dc_planes_of_depth(filled);
    fill_from_pixels(pyramid, depth,
                     DC_FEATURE_BIT(DC_FEATURE_DEPTH_HOG) | hoc_features |
                         DC_FEATURE_BIT(DC_FEATURE_DEPTH_HISTOGRAM));
    g_autoptr(DcPlanes) half = dc_planes_halve(depth);
    fill_from_means(pyramid, half, DC_FEATURE_COUNT);
    if (pyramid->features & (DC_FEATURE_BIT(DC_FEATURE_NORMALS) | DC_FEATURE_BIT(DC_FEATURE_HEIGHT))) {
        g_autoptr(DcPlanes) normals = NULL;
        g_autoptr(DcPlanes) height = NULL;
        dc_geometry_channels(half, camera, &normals, &height);
        fill_from_means(pyramid, normals, DC_FEATURE_NORMALS);
        fill_from_means(pyramid, height, DC_FEATURE_HEIGHT);
    }
}

static size_t count_readings(const DcDepth *depth)
{
    size_t readings = 0;
    for (size_t i = 0; depth && i < (size_t)depth->width * depth->height; i++)
        readings += dc_depth_is_reading(depth->mm[i]);
    return readings;
}

static bool check_frame(const DcFrame *frame, GError **error)
{
    int width = frame->color->width, height = frame->color->height;
    if ((size_t)width * height > DC_DETECT_MAX_PIXELS)
        return dc_fail(error, DC_ERROR_LIMIT,
                       "is %dx%d, past the detectors' limit of %d megapixels; shrink it", width, height,
                       DC_DETECT_MAX_PIXELS >> 20);
    const DcDepth *depths[] = {frame->depth, frame->filled};
    for (int i = 0; i < 2; i++)
        if (depths[i] && (depths[i]->width != width || depths[i]->height != height))
            return dc_fail(error, DC_ERROR_FORMAT,
                           "its depth is %dx%d but its colour %dx%d; align them with `depthcrowd register`",
                           depths[i]->width, depths[i]->height, width, height);
    return true;
}

DcPyramid *dc_pyramid_new(const DcFrame *frame, DcFeatures features, bool exact, GError **error)
{
    if (!check_frame(frame, error))
        return NULL;
    int width = frame->color->width, height = frame->color->height;
    DcIntrinsics camera = frame->camera;
    if (camera.fx <= 0) {
        double nominal = 525.0 / 640 * MAX(width, height);
        camera = (DcIntrinsics){nominal, nominal, (width - 1) / 2.0, (height - 1) / 2.0};
    }
    size_t readings = count_readings(frame->depth);
    g_autoptr(DcDepth) inpainted = NULL;
    if (readings && readings < (size_t)width * height && !frame->filled &&
        !(inpainted = dc_inpaint(frame->depth, DC_INPAINT_MEDIAN, error)))
        return NULL;

    DcPyramid *pyramid = dc_pyramid_new_blank(width, height, features, readings > 0, exact);
    pyramid->focal_length = camera.fx;
    fill_from_color(pyramid, frame->color);
    if (readings && pyramid->level_count) {
        pyramid->depth = dc_depth_copy(frame->depth);
        pyramid->bytes += sizeof(uint16_t) * width * height;
        fill_from_depth(pyramid,
                        inpainted       ? inpainted
                        : frame->filled ? frame->filled
                                        : frame->depth,
                        camera);
    }
    return pyramid;
}

double dc_pyramid_metric_size(const DcPyramid *pyramid, DcBox box)
{
    enum { SIDE = 9 };
    DcRect rect = dc_rect_of_box(box, pyramid->width, pyramid->height);
    if (!pyramid->depth || rect.width <= 0 || rect.height <= 0)
        return NAN;
    const DcLevel *finest = &pyramid->levels[0];
    uint16_t readings[SIDE * SIDE], smooth[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = rect.x + (2 * (i % SIDE) + 1) * rect.width / (2 * SIDE);
        int y = rect.y + (2 * (i / SIDE) + 1) * rect.height / (2 * SIDE);
        readings[i] = pyramid->depth->mm[y * pyramid->width + x];
        smooth[i] = (uint16_t)finest->distance[MIN(y / DC_FINEST_CELL, finest->rows - 1) * finest->columns +
                                               MIN(x / DC_FINEST_CELL, finest->columns - 1)];
    }
    double mm = dc_box_distance(&(DcDepth){SIDE, SIDE, readings}, &(DcDepth){SIDE, SIDE, smooth},
                                (DcBox){0, 0, SIDE, SIDE});
    return dc_metric_size(box, mm, pyramid->focal_length);
}
