/* Label Studio's JSON and JSON-MIN. Rectangles are percentages of the image, turned about their top-left
 * corner. Tasks with one picture are the same image. */
#include "lib/dataset/formats/attributes.h"
#include "lib/dataset/formats/readers.h"

#include <string.h>

typedef struct {
    DcDataset *dataset;
    GArray *answer_counts;
    GHashTable *images; /* index plus 1, by the picture's address */
} Reading;

/* The picture's address without its query, which can hold a signed key. Local files are in the query. */
static char *picture_address(const char *url)
{
    const char *local = strstr(url, "/local-files/?d=");
    if (local)
        url = local + strlen("/local-files/?d=");
    else if (!strstr(url, "://"))
        return g_strdup(url);
    g_autofree char *path = g_strndup(url, strcspn(url, local ? "&" : "?"));
    char *unescaped = g_uri_unescape_string(path, NULL);
    return unescaped ? unescaped : g_steal_pointer(&path);
}

static const char *find_picture(const DcNode *data)
{
    const char *url = dc_node_text(data, "image");
    DC_FOR_CHILDREN (field, data) {
        g_autofree char *address = url ? NULL : picture_address(field->text);
        if (address &&
            (dc_is_picture_name(address) || strcasestr(field->key, "im") || g_str_equal(field->key, "ocr")) &&
            strchr(address, '.') && field->type == DC_NODE_TEXT && !strstr(field->key, "time"))
            url = field->text;
    }
    return url && !g_str_has_prefix(url, "data:") ? url : NULL;
}

static int image_of(Reading *reading, const DcNode *task)
{
    DcDataset *dataset = reading->dataset;
    const DcNode *data = dc_node_get(task, "data"), *meta = dc_node_get(task, "meta");
    const char *url = find_picture(data ? data : task), *id = dc_node_text(task, "id");
    g_autofree char *address = url  ? picture_address(url)
                               : id ? g_strconcat("task-", id, NULL)
                                    : g_strdup_printf("task-%d", dataset->image_count + 1);
    int image = GPOINTER_TO_INT(g_hash_table_lookup(reading->images, address)) - 1;
    if (image >= 0)
        return image;
    image = dc_dataset_add_picture(dataset, address);
    DcDatasetImage *row = &dataset->images[image];
    row->in_fractions = true;
    dc_read_size(meta, "width", "height", row, NULL);
    const DcNode *attributes = dc_node_get(meta, "attributes");
    DC_FOR_CHILDREN (attribute, attributes)
        dc_image_set_attribute(dataset, row, attribute->key, attribute->text);
    g_hash_table_insert(reading->images, g_steal_pointer(&address), GINT_TO_POINTER(image + 1));
    return image;
}

/* `sized` has the image's size, and `value` the rectangle. */
static bool read_rectangle(DcDataset *dataset, int image, const DcNode *sized, const DcNode *value,
                           const DcNode *labels, GError **error)
{
    DcDatasetImage *row = &dataset->images[image];
    double x, y, width, height, degrees = 0;
    if (!dc_read_size(sized, "original_width", "original_height", row, error) ||
        !dc_node_number(value, "x", &x, error) || !dc_node_number(value, "y", &y, error) ||
        !dc_node_number(value, "width", &width, error) || !dc_node_number(value, "height", &height, error) ||
        !dc_node_optional_number(value, "rotation", &degrees, error))
        return false;
    DcBox box = {x / 100, y / 100, (x + width) / 100, (y + height) / 100};
    if (degrees != 0) {
        if (!row->width)
            return dc_node_fail(value, error, "a rotated box needs original_width and original_height");
        double w = row->width, h = row->height;
        box = dc_box_turned((DcBox){box.x_min * w, box.y_min * h, box.x_max * w, box.y_max * h}, degrees,
                            box.x_min * w, box.y_min * h);
        box = (DcBox){box.x_min / w, box.y_min / h, box.x_max / w, box.y_max / h};
        dc_dataset_remark(dataset, 1, "rotated boxes read as the upright boxes around them");
    }
    bool named = labels && labels->size > 1 && *labels[1].text;
    dc_dataset_remark(dataset, !named, "boxes without a label, given the class \"object\"");
    dc_dataset_remark(dataset, named && labels->size > 2,
                      "boxes with several labels, of which the first is kept");
    int class_index = dc_dataset_add_class(dataset, named ? labels[1].text : "object");
    dc_dataset_add_box(dataset, image, class_index, box)->line = value->line;
    return true;
}

/* A bare rectangle has its label in another result with the same id. */
static const DcNode *labels_of(const DcNode *results, const DcNode *rectangle)
{
    const DcNode *labels = dc_node_get(dc_node_get(rectangle, "value"), "rectanglelabels");
    const char *id = dc_node_text(rectangle, "id");
    for (const DcNode *other = results + 1; !labels && id && other < results + results->size;
         other += other->size)
        if (g_strcmp0(dc_node_text(other, "id"), id) == 0)
            labels = dc_node_get(dc_node_get(other, "value"), "labels");
    return labels;
}

static bool read_results(DcDataset *dataset, int image, const DcNode *results, GError **error)
{
    DC_FOR_CHILDREN (result, results) {
        const char *type = dc_node_text(result, "type");
        const DcNode *value = dc_node_get(result, "value");
        if (!value || !type || !g_str_has_prefix(type, "rectangle"))
            dc_dataset_remark(dataset, g_strcmp0(type, "labels") != 0,
                              "results left out for not being rectangles");
        else if (!read_rectangle(dataset, image, result, value, labels_of(results, result), error))
            return false;
    }
    return true;
}

static void add_answer(Reading *reading, int image, const DcNode *person, int place, size_t first_box)
{
    const char *name = person && *person->text ? person->text : dc_node_text(person, "id");
    name = name ? name : dc_node_text(person, "email");
    g_autofree char *unnamed = name ? NULL : g_strdup_printf("annotation-%d", place);
    dc_add_answer(reading->dataset, reading->answer_counts, image, name ? name : unnamed, first_box);
}

/* JSON-MIN has an entry for each annotation, with the rectangles under the name of their control. */
static bool read_short_task(Reading *reading, int image, const DcNode *task, GError **error)
{
    size_t first_box = reading->dataset->box_count;
    DC_FOR_CHILDREN (field, task) {
        DC_FOR_CHILDREN (value, field) {
            const DcNode *labels = dc_node_get(value, "rectanglelabels");
            if (labels && !read_rectangle(reading->dataset, image, value, value, labels, error))
                return false;
        }
    }
    if (first_box < reading->dataset->box_count || dc_node_get(task, "annotator"))
        add_answer(reading, image, dc_node_get(task, "annotator"), 1, first_box);
    return true;
}

static bool read_task(const char *section, const DcNode *task, void *data, GError **error)
{
    Reading *reading = data;
    DcDataset *dataset = reading->dataset;
    if (task->type != DC_NODE_OBJECT)
        return dc_node_fail(task, error, "a task must be an object");
    int image = image_of(reading, task), place = 0;
    if (!dc_node_get(task, "data") && !dc_node_get(task, "annotations"))
        return read_short_task(reading, image, task, error);

    const DcNode *annotations = dc_node_get(task, "annotations"),
                 *predictions = dc_node_get(task, "predictions");
    annotations = annotations ? annotations : dc_node_get(task, "completions");
    DC_FOR_CHILDREN (annotation, annotations) {
        size_t first_box = dataset->box_count;
        if (dc_text_is_true(dc_node_text(annotation, "was_cancelled"))) {
            dc_dataset_remark(dataset, 1, "cancelled annotations left out");
            continue;
        }
        if (!read_results(dataset, image, dc_node_get(annotation, "result"), error))
            return false;
        add_answer(reading, image, dc_node_get(annotation, "completed_by"), ++place, first_box);
    }
    DC_FOR_CHILDREN (prediction, predictions)
        dc_dataset_remark(dataset, 1, "predictions left out, as they are not labels");
    return true;
}

bool dc_label_studio_read(DcDataset *dataset, const char *path, const DcOpenOptions *options, GError **error)
{
    g_autoptr(GPtrArray) files = dc_find_label_files(path, DC_FILE_LABEL_STUDIO, error);
    if (!files)
        return false;
    g_autoptr(GArray) answer_counts = g_array_new(false, true, sizeof(int));
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {dataset, answer_counts, images};
    for (guint i = 0; i < files->len; i++)
        if (!dc_json_read_records(files->pdata[i], true, read_task, &reading, error))
            return false;
    dc_locate_pictures(dataset, 0, path);
    dc_finish_answers(dataset, answer_counts, options);
    g_autofree char *splits = g_build_filename(path, "splits", NULL);
    return dc_dataset_read_splits(dataset, splits, error) && dc_settle_boxes(dataset, options, error);
}
