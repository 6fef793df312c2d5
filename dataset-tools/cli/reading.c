#include "dataset-tools/cli/reading.h"

DcReadingFlags dc_reading_flags;

bool dc_reading_options(DcOpenOptions *options, GError **error)
{
    int layout = -1;
    if (!dc_option_choice("--text-boxes", dc_reading_flags.text_boxes, (const char *[]){"xyxy", "xywh", NULL},
                          &layout, error))
        return false;
    options->text_boxes = DC_TEXT_BOXES_XYXY + layout;
    options->depth_scale = dc_reading_flags.depth_scale;
    options->image_sizes = dc_reading_flags.image_sizes;
    options->class_names = dc_reading_flags.class_names;
    options->keep_rejected = dc_reading_flags.keep_rejected;
    return true;
}

json_t *dc_remarks_json(const DcDataset *dataset)
{
    json_t *list = json_array();
    for (int i = 0; i < dataset->remark_count; i++) {
        g_autofree char *what = g_utf8_make_valid(dataset->remarks[i].what, -1);
        json_array_append_new(
            list, json_pack("{ss sI}", "what", what, "count", (json_int_t)dataset->remarks[i].count));
    }
    return list;
}
