#include "dataset-tools/detect/draw.h"

#include "lib/core/parallel.h"
#include "lib/dataset/media.h"
#include "lib/image/codec.h"

#include <math.h>

enum { PART_CELL = 12, ROOT_CELL = 2 * PART_CELL, GAP = 8 };

uint32_t dc_job_color(int job, const char **name)
{
    static const struct {
        uint32_t rgb;
        const char *name;
    } colors[] = {{0xff3030, "red"},  {0x20e020, "green"}, {0x3070ff, "blue"},   {0xffe000, "yellow"},
                  {0xff40ff, "pink"}, {0x00e8e8, "cyan"},  {0xff9000, "orange"}, {0xffffff, "white"}};
    job %= (int)G_N_ELEMENTS(colors);
    if (name)
        *name = colors[job].name;
    return colors[job].rgb;
}

typedef struct {
    const DcDataset *dataset;
    const GArray *images, *detections;
    const DcByImage *by_image;
    const DcDetectJob *jobs;
    int job_count;
    const char *folder;
} Drawing;

static bool draw_image(size_t index, int worker G_GNUC_UNUSED, void *data, GError **error)
{
    const Drawing *drawing = data;
    int image = g_array_index(drawing->images, int, index);
    g_autoptr(DcImage) color = dc_dataset_load_color(drawing->dataset, image, 3, error);
    if (!color)
        return false;
    const DcByImage *by_image = drawing->by_image;
    for (size_t row = by_image->start[image]; row < by_image->start[image + 1]; row++) {
        const DcDetection *found = &g_array_index(drawing->detections, DcDetection, by_image->rows[row]);
        for (int job = 0; job < drawing->job_count; job++)
            if (drawing->jobs[job].class_index == found->class_index &&
                found->score >= dc_detect_job_confident(&drawing->jobs[job]))
                dc_image_draw_box(color, found->box, dc_job_color(job, NULL), MAX(2, color->width / 400));
    }
    g_autofree char *name = dc_safe_file_name(drawing->dataset->images[image].id);
    g_autofree char *path = g_strdup_printf("%s/%s.jpg", drawing->folder, name);
    return dc_image_save(color, path, DC_WRITE_DEFAULT, error);
}

bool dc_draw_detections(const DcDataset *dataset, const GArray *images, const GArray *detections,
                        const DcDetectJob *jobs, int job_count, const char *folder, GError **error)
{
    g_autoptr(DcByImage) by_image =
        dc_by_image_new(detections->data, detections->len, sizeof(DcDetection), dataset->image_count);
    Drawing drawing = {dataset, images, detections, by_image, jobs, job_count, folder};
    return dc_parallel_for(images->len, draw_image, &drawing, error);
}

/* One filter's weights for one feature. */
typedef struct {
    const float *weights; /* from the feature's first group */
    int width, height;
    DcFeature feature;
} Filter;

static bool is_hog(DcFeature feature)
{
    return feature == DC_FEATURE_HOG || feature == DC_FEATURE_DEPTH_HOG;
}

static float weight_of(const Filter *filter, int cell, int channel)
{
    return filter->weights[DC_GROUP * (channel / DC_GROUP * filter->width * filter->height + cell) +
                           channel % DC_GROUP];
}

static int mark_count(DcFeature feature)
{
    return is_hog(feature) ? 9 : dc_feature_info(feature)->channels;
}

static float mark_strength(const Filter *filter, int cell, int mark)
{
    float weight = weight_of(filter, cell, mark);
    if (is_hog(filter->feature))
        weight = MAX(weight, weight_of(filter, cell, mark + 9)) + weight_of(filter, cell, mark + 18);
    return MAX(weight, 0);
}

static void draw_cell(DcImage *image, const Filter *filter, int cell, DcRect rect, float strongest)
{
    for (int i = 0; i < rect.width * rect.height; i++) {
        int x = i % rect.width, y = i / rect.width, marks = mark_count(filter->feature), best = 0;
        double u = x - (rect.width - 1) / 2.0, v = y - (rect.height - 1) / 2.0, brightest = 0;
        for (int mark = 0; mark < marks; mark++) {
            double ink = mark_strength(filter, cell, mark) / strongest;
            if (is_hog(filter->feature))
                ink *= CLAMP(1.2 - fabs(u * cos(mark * G_PI / 9) + v * sin(mark * G_PI / 9)), 0, 1) *
                       (hypot(u, v) <= rect.width / 2.0);
            best = ink > brightest ? mark : best;
            brightest = MAX(brightest, ink);
        }
        uint8_t *pixel = image->pixels + 3 * ((rect.y + y) * image->width + rect.x + x);
        for (int channel = 0; channel < 3; channel++) {
            double hue = 0.5 + 0.5 * cos(2 * G_PI * (0.75 * best / marks - channel / 3.0));
            pixel[channel] = (uint8_t)(255 * brightest * (is_hog(filter->feature) ? 1 : hue));
        }
    }
}

static void draw_filter(DcImage *image, const Filter *filter, int left, int top, int side)
{
    float strongest = 1e-12f;
    int cells = filter->width * filter->height;
    for (int cell = 0; cell < cells; cell++)
        for (int mark = 0; mark < mark_count(filter->feature); mark++)
            strongest = MAX(strongest, mark_strength(filter, cell, mark));
    for (int cell = 0; cell < cells; cell++) {
        DcRect rect = {left + cell % filter->width * side, top + cell / filter->width * side, side, side};
        draw_cell(image, filter, cell, rect, strongest);
    }
}

DcImage *dc_draw_template(const DcModel *model, int component, DcFeature feature)
{
    const DcComponent *shown = &model->components[component];
    int width = shown->width * ROOT_CELL, side = shown->part_side;
    int channel = DC_GROUP * dc_features_groups_before(model->features, feature);
    DcImage *image = dc_image_new(shown->part_count ? 2 * width + GAP : width, shown->height * ROOT_CELL, 3);
    const float *root = shown->weights + DC_HEAD_LENGTH + channel * shown->width * shown->height;
    draw_filter(image, &(Filter){root, shown->width, shown->height, feature}, 0, 0, ROOT_CELL);
    for (int part = shown->part_count; part-- > 0;) {
        const float *weights =
            shown->weights + dc_part_start(shown, dc_features_groups(model->features), part);
        int left = width + GAP + shown->anchors[part].x * PART_CELL, top = shown->anchors[part].y * PART_CELL;
        draw_filter(image, &(Filter){weights + channel * side * side, side, side, feature}, left, top,
                    PART_CELL);
        dc_image_draw_box(image, (DcBox){left, top, left + side * PART_CELL, top + side * PART_CELL},
                          0xffb000, 1);
    }
    return image;
}
