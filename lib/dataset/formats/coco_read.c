/* COCO's JSON. Its three lists may come in any order, so annotations first point at slots, one for each
 * id seen, and are pointed at images and classes when the file ends. */
#include "lib/dataset/formats/attributes.h"
#include "lib/dataset/formats/coco.h"
#include "lib/dataset/formats/readers.h"

#include <string.h>

typedef struct {
    const char *id, *name, *supercategory;
    int index; /* of the image or class; -1 until it is known */
    bool used;
} Slot;

typedef struct {
    GHashTable *by_id;
    GArray *slots;
    int last;
} Slots;

typedef struct {
    DcDataset *dataset;
    Slots images, classes;
    GArray *annotation_ids;
    size_t masks, boxless;
} Reading;

static Slots slots_new(void)
{
    return (Slots){g_hash_table_new(g_str_hash, g_str_equal), g_array_new(false, false, sizeof(Slot)), -1};
}

static void slots_clear(Slots *slots)
{
    g_hash_table_unref(slots->by_id);
    g_array_unref(slots->slots);
}

static Slot *slot_at(const Slots *slots, int index)
{
    return &g_array_index(slots->slots, Slot, index);
}

static int slot_of(DcDataset *dataset, Slots *slots, const char *id)
{
    if (slots->last >= 0 && strcmp(slot_at(slots, slots->last)->id, id) == 0)
        return slots->last;
    slots->last = GPOINTER_TO_INT(g_hash_table_lookup(slots->by_id, id)) - 1;
    if (slots->last < 0) {
        Slot slot = {.id = dc_dataset_intern(dataset, id), .index = -1};
        slots->last = (int)slots->slots->len;
        g_array_append_val(slots->slots, slot);
        g_hash_table_insert(slots->by_id, (char *)slot.id, GINT_TO_POINTER(slots->last + 1));
    }
    return slots->last;
}

/* Ids are compared as text, so 64-bit and string ids are safe. 7.0, as pandas writes it, is 7. */
static int read_slot(DcDataset *dataset, Slots *slots, const DcNode *record, const char *key, GError **error)
{
    const DcNode *id = dc_node_get(record, key);
    if (!id || !*id->text) {
        dc_node_fail(record, error, "an entry has no %s", key);
        return -1;
    }
    if (id->type != DC_NODE_NUMBER || id->length < 3 || memcmp(id->text + id->length - 2, ".0", 2) != 0)
        return slot_of(dataset, slots, id->text);
    g_autofree char *whole = g_strndup(id->text, id->length - 2);
    return slot_of(dataset, slots, whole);
}

static bool read_bbox(const DcNode *bbox, DcBox *box, GError **error)
{
    double v[4];
    if (bbox->type != DC_NODE_ARRAY || bbox->size != 5)
        return dc_node_fail(bbox, error, "a bbox must be four numbers: x, y, width, height");
    for (int i = 0; i < 4; i++)
        if (!dc_node_to_number(bbox + 1 + i, &v[i], error))
            return false;
    *box = dc_box_from_xywh(v[0], v[1], v[2], v[3]);
    return true;
}

static bool read_image(Reading *reading, const DcNode *record, GError **error)
{
    DcDataset *dataset = reading->dataset;
    int at = read_slot(dataset, &reading->images, record, "id", error);
    if (at < 0)
        return false;
    Slot *slot = slot_at(&reading->images, at);
    if (slot->index >= 0)
        return dc_node_fail(record, error, "two images have the id %s; give each its own", slot->id);
    const char *name = dc_node_text(record, "file_name"), *url = dc_node_text(record, "coco_url");
    slot->index = dc_dataset_add_picture(dataset, name ? name : url ? url : slot->id);
    DcDatasetImage *image = &dataset->images[slot->index];
    const DcNode *attributes = dc_node_get(record, "attributes");
    DC_FOR_CHILDREN (attribute, attributes)
        dc_image_set_attribute(dataset, image, attribute->key, attribute->text);
    dc_dataset_set_extra(dataset, &image->extra, "coco_id", slot->id);
    return dc_read_size(record, "width", "height", image, error);
}

static bool read_category(Reading *reading, const DcNode *record, GError **error)
{
    int at = read_slot(reading->dataset, &reading->classes, record, "id", error);
    if (at < 0)
        return false;
    Slot *slot = slot_at(&reading->classes, at);
    const char *name = dc_node_text(record, "name");
    name = dc_dataset_intern(reading->dataset, name ? name : slot->id);
    if (slot->name && slot->name != name)
        return dc_node_fail(record, error, "category id %s is both \"%s\" and \"%s\"", slot->id, slot->name,
                            name);
    slot->name = name;
    slot->supercategory = dc_dataset_intern(reading->dataset, dc_node_text(record, "supercategory"));
    return true;
}

static bool read_annotation(Reading *reading, const DcNode *record, GError **error)
{
    DcDataset *dataset = reading->dataset;
    const DcNode *bbox = dc_node_get(record, "bbox"), *mask = dc_node_get(record, "segmentation");
    if (!bbox || (bbox->type == DC_NODE_ARRAY && bbox->size == 1)) {
        reading->boxless++;
        return true;
    }
    int image = read_slot(dataset, &reading->images, record, "image_id", error);
    int class_slot = image < 0 ? -1 : read_slot(dataset, &reading->classes, record, "category_id", error);
    DcBox box = {0};
    double id = NAN;
    if (class_slot < 0 || !read_bbox(bbox, &box, error))
        return false;
    slot_at(&reading->classes, class_slot)->used = true;
    reading->masks += mask && mask->size > 1;
    if (dc_node_optional_number(record, "id", &id, NULL) && !isnan(id))
        g_array_append_val(reading->annotation_ids, id);

    DcDatasetBox *row = dc_dataset_add_box(dataset, image, class_slot, box);
    row->line = record->line;
    const DcNode *attributes = dc_node_get(record, "attributes");
    DC_FOR_CHILDREN (attribute, attributes)
        dc_box_set_attribute(dataset, row, attribute->key, attribute->text);
    /* We write difficult boxes as crowds, and only the attribute tells the two apart. */
    bool crowd = dc_text_is_true(dc_node_text(record, "iscrowd"));
    row->crowd = crowd && (row->crowd || !row->difficult);
    if (!dc_node_optional_number(record, "score", &row->score, error) ||
        !dc_node_optional_number(record, "area", &row->area, error))
        return false;
    if (fabs(row->area - dc_box_area(box)) < 1e-6 && row->area != 32 * 32 && row->area != 96 * 96)
        row->area = NAN;
    return true;
}

static bool read_record(const char *section, const DcNode *record, void *reading, GError **error)
{
    if (g_str_equal(section, "annotations"))
        return read_annotation(reading, record, error);
    if (g_str_equal(section, "images"))
        return read_image(reading, record, error);
    return !g_str_equal(section, "categories") || read_category(reading, record, error);
}

static bool is_id_taken(const DcDataset *dataset, gint64 id)
{
    for (int i = 0; i < dataset->class_count; i++)
        if (dataset->classes[i].id == id)
            return true;
    return false;
}

/* Categories with one name stay apart, as in COCO's evaluation. The first with boxes keeps the name. */
static void add_classes(Reading *reading)
{
    DcDataset *dataset = reading->dataset;
    bool first_file = dataset->class_count == 0;
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reading->classes.slots->len; i++) {
        Slot *slot = slot_at(&reading->classes, (int)i);
        const Slot *owner = g_hash_table_lookup(owners, slot->name);
        if (!owner || (slot->used && !owner->used))
            g_hash_table_insert(owners, (char *)slot->name, slot);
    }
    for (guint i = 0; i < reading->classes.slots->len; i++) {
        Slot *slot = slot_at(&reading->classes, (int)i);
        if (!slot->name)
            continue;
        bool repeated = g_hash_table_lookup(owners, slot->name) != slot;
        g_autofree char *name =
            repeated ? g_strdup_printf("%s (%s)", slot->name, slot->id) : g_strdup(slot->name);
        dc_dataset_remark(dataset, repeated, "categories that share a name, told apart as \"name (id)\"");
        gint64 id;
        bool own_id = dc_coco_id_is_number(slot->id, &id) && (first_file || !is_id_taken(dataset, id));
        first_file &= own_id;
        slot->index =
            own_id ? dc_dataset_add_class_with_id(dataset, name, id) : dc_dataset_add_class(dataset, name);
        if (slot->supercategory && !g_str_equal(slot->supercategory, "none"))
            dc_dataset_set_extra(dataset, &dataset->classes[slot->index].extra, "supercategory",
                                 slot->supercategory);
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static size_t count_repeats(GArray *ids)
{
    g_array_sort(ids, compare_doubles);
    size_t repeats = 0;
    for (guint i = 1; i < ids->len; i++)
        repeats += g_array_index(ids, double, i) == g_array_index(ids, double, i - 1) &&
                   g_array_index(ids, double, i) < 0x1p53;
    return repeats;
}

static bool resolve(Reading *reading, const char *path, size_t first_box, GError **error)
{
    DcDataset *dataset = reading->dataset;
    add_classes(reading);
    for (size_t i = first_box; i < dataset->box_count; i++) {
        DcDatasetBox *row = &dataset->boxes[i];
        const Slot *image = slot_at(&reading->images, row->image),
                   *class = slot_at(&reading->classes, row->class_index);
        if (image->index < 0 || class->index < 0)
            return dc_fail(error, DC_ERROR_FORMAT,
                           "%s:%u: an annotation has %s_id %s, which \"%s\" does not list", path, row->line,
                           image->index < 0 ? "image" : "category", image->index < 0 ? image->id : class->id,
                           image->index < 0 ? "images" : "categories");
        row->image = image->index;
        row->class_index = class->index;
    }
    dc_dataset_remark(dataset, reading->masks, "segmentations left out, their boxes kept");
    dc_dataset_remark(dataset, reading->boxless, "annotations left out for having no bbox");
    dc_dataset_remark(dataset, count_repeats(reading->annotation_ids),
                      "annotations that repeat an id, all kept");
    return true;
}

static bool read_file(DcDataset *dataset, const char *path, GError **error)
{
    g_autoptr(GArray) annotation_ids = g_array_new(false, false, sizeof(double));
    Reading reading = {dataset, slots_new(), slots_new(), .annotation_ids = annotation_ids};
    size_t first_box = dataset->box_count;
    bool ok = dc_json_read_records(path, false, read_record, &reading, error) &&
              resolve(&reading, path, first_box, error);
    slots_clear(&reading.images);
    slots_clear(&reading.classes);
    return ok;
}

bool dc_coco_read(DcDataset *dataset, const char *path, const DcOpenOptions *options, GError **error)
{
    g_autoptr(GPtrArray) files = dc_find_label_files(path, DC_FILE_COCO, error);
    if (!files)
        return false;
    dataset->has_class_ids = true;
    for (guint f = 0; f < files->len; f++) {
        const char *file = files->pdata[f];
        int first = dataset->image_count, part = files->len > 1 ? dc_part_named(file + strlen(path)) : -1;
        if (!read_file(dataset, file, error))
            return false;
        dc_locate_pictures(dataset, first, file);
        for (int i = first; i < dataset->image_count; i++)
            dc_add_to_default_split(dataset, part, i);
    }
    g_autofree char *splits = g_build_filename(path, "splits", NULL);
    return dc_dataset_read_splits(dataset, splits, error) && dc_settle_boxes(dataset, options, error);
}

typedef struct {
    DcDataset *dataset;
    Slots images, classes;
    GArray *detections;
    size_t strangers, numbered;
} Results;

static bool read_result(const char *section, const DcNode *record, void *data, GError **error)
{
    Results *results = data;
    DcDataset *dataset = results->dataset;
    int image_slot = read_slot(dataset, &results->images, record, "image_id", error);
    int class_slot =
        image_slot < 0 ? -1 : read_slot(dataset, &results->classes, record, "category_id", error);
    if (class_slot < 0)
        return false;
    Slot *image = slot_at(&results->images, image_slot), *class = slot_at(&results->classes, class_slot);
    results->numbered += image->used;
    if (image->index < 0 && (image->index = dc_dataset_match_image(dataset, image->id)) < 0)
        return dc_node_fail(record, error, "image_id %s is not in the dataset; are these its detections?",
                            image->id);
    if (class->index < 0 && (class->index = dc_dataset_find_class(dataset, class->id)) < 0) {
        results->strangers++;
        return true;
    }
    DcDetection found = {.image = image->index, .class_index = class->index};
    const DcNode *bbox = dc_node_get(record, "bbox");
    if (!bbox)
        return dc_node_fail(record, error, "a result has no bbox");
    if (!read_bbox(bbox, &found.box, error) || !dc_node_number(record, "score", &found.score, error))
        return false;
    const char *fault = dc_box_fault(found.box, NULL);
    if (fault)
        return dc_node_fail(record, error, "a box of image_id %s %s", image->id, fault);
    g_array_append_val(results->detections, found);
    return true;
}

bool dc_coco_read_results(DcDataset *dataset, const char *path, GArray *detections, GError **error)
{
    Results results = {dataset, slots_new(), slots_new(), .detections = detections};
    DcCocoIdSource source;
    g_auto(GStrv) ids = dc_coco_image_ids(dataset, &source);
    for (int i = 0; i < dataset->image_count; i++) {
        int at = slot_of(dataset, &results.images, ids[i]);
        Slot *slot = slot_at(&results.images, at);
        slot->index = i;
        slot->used = source == DC_COCO_IDS_ROWS;
    }
    for (int i = 0; i < dataset->class_count; i++) {
        g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, dataset->classes[i].id);
        slot_at(&results.classes, slot_of(dataset, &results.classes, id))->index = i;
    }
    bool ok = dc_json_read_records(path, false, read_result, &results, error);
    dc_dataset_remark(dataset, results.strangers,
                      "detections left out for a category_id that the dataset lacks");
    dc_dataset_remark(dataset, results.numbered,
                      "detections whose image_id was taken as `depthcrowd convert --to coco` numbers images");
    slots_clear(&results.images);
    slots_clear(&results.classes);
    return ok;
}
