/* A table of detections, headed as we write it or as a detector's own script does. */
#include "lib/dataset/formats/coco.h"
#include "lib/dataset/formats/readers.h"
#include "lib/dataset/rows.h"

#define SCORE_COLUMN "score|confidence|conf|probability|prob"

enum { IMAGE, CLASS, X_MIN, SCORE = X_MIN + 4, REQUIRED, CLASS_NAME = REQUIRED };
static const char *const with_corners[] = {DC_IMAGE_COLUMN, DC_CLASS_COLUMN,   DC_CORNER_COLUMNS,
                                           SCORE_COLUMN,    "class_name|name", NULL};
static const char *const with_size[] = {DC_IMAGE_COLUMN,  DC_CLASS_COLUMN,   "x_min|x1|left|x",
                                        "y_min|y1|top|y", "width|w",         "height|h",
                                        SCORE_COLUMN,     "class_name|name", NULL};

typedef struct {
    GArray *detections;
    bool has_size;
    GPtrArray *class_names; /* by index; may be NULL */
    bool has_class_ids;     /* the column is COCO's category_id */
    GHashTable *coco_ids;   /* each one's image plus 1; NULL unless the column is COCO's image_id */
} Reading;

static bool is_number(const char *text)
{
    return g_ascii_isdigit(*text) && !text[strspn(text, "0123456789")];
}

/* Where the dataset's own classes are numbers, so may a further one be. */
static bool has_numbered_class(const DcDataset *dataset)
{
    for (int i = 0; i < dataset->class_count; i++)
        if (is_number(dataset->classes[i].name))
            return true;
    return false;
}

/* A number taken as a new class would score 0. */
static int read_class(DcRows *rows, const Reading *reading, GError **error)
{
    DcDataset *dataset = rows->dataset;
    const char *text = dc_rows_text(rows, CLASS);
    if (!is_number(text) || dc_dataset_find_class(dataset, text) >= 0)
        return dc_rows_class(rows, CLASS, error);
    if (rows->column[CLASS_NAME] >= 0)
        return dc_rows_class(rows, CLASS_NAME, error);
    gint64 number = g_ascii_strtoll(text, NULL, 10);
    if (reading->class_names && number < reading->class_names->len && reading->class_names->pdata[number])
        return dc_dataset_add_typed_class(dataset, reading->class_names->pdata[number]);
    for (int i = 0; !reading->class_names && reading->has_class_ids && i < dataset->class_count; i++)
        if (dataset->classes[i].id == number)
            return i;
    if (has_numbered_class(dataset))
        return dc_rows_class(rows, CLASS, error);
    dc_table_fail(
        rows->table, error,
        "the dataset has no class \"%.40s\"; if it is an index, give the list of names, from that of "
        "0, with --class-names FILE",
        text);
    return -1;
}

static int read_image(DcRows *rows, const Reading *reading, GError **error)
{
    const char *text = dc_rows_text(rows, IMAGE);
    int by_id = reading->coco_ids ? GPOINTER_TO_INT(g_hash_table_lookup(reading->coco_ids, text)) - 1 : -1;
    return by_id >= 0 ? by_id : dc_rows_image(rows, error);
}

static bool read_row(DcRows *rows, void *data, GError **error)
{
    const Reading *reading = data;
    const DcNames *withdrawn = &rows->dataset->withdrawn;
    if (withdrawn->count && dc_names_find(withdrawn, dc_rows_text(rows, IMAGE)) >= 0)
        return true;
    DcDetection found;
    DcBox *box = &found.box;
    if ((found.image = read_image(rows, reading, error)) < 0 ||
        (found.class_index = read_class(rows, reading, error)) < 0 ||
        !dc_rows_box(rows, X_MIN, NULL, box, error) ||
        !dc_table_number(rows->table, rows->column[SCORE], &found.score, error))
        return false;
    if (reading->has_size) {
        *box = dc_box_from_xywh(box->x_min, box->y_min, box->x_max, box->y_max);
        if (dc_box_fault(*box, NULL))
            return dc_table_fail(rows->table, error, "the box %s", dc_box_fault(*box, NULL));
    }
    g_array_append_val(reading->detections, found);
    return true;
}

static DcTable *open_as(const char *path, const char *const *known)
{
    const char *required[REQUIRED + 1] = {NULL};
    memcpy(required, known, REQUIRED * sizeof *required);
    return dc_table_open(path, required, NULL);
}

/* Row numbers are no ids here: a script counts from 0 as often as from 1. */
static GHashTable *index_coco_ids(const DcDataset *dataset)
{
    DcCocoIdSource source;
    g_auto(GStrv) ids = dc_coco_image_ids(dataset, &source);
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; source != DC_COCO_IDS_ROWS && ids[i]; i++)
        g_hash_table_insert(index, g_strdup(ids[i]), GINT_TO_POINTER(i + 1));
    return index;
}

bool dc_detections_read_table(DcDataset *dataset, const char *path, const DcOpenOptions *options,
                              GArray *detections, GError **error)
{
    g_autoptr(GPtrArray) class_names = NULL;
    if (options->class_names && !(class_names = dc_class_names_load(options->class_names, error)))
        return false;
    /* A pipe can be read only once, so it must have corners and names. */
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(DcTable) header = is_file ? open_as(path, with_corners) : NULL;
    bool has_size = is_file && !header && (header = open_as(path, with_size));
    if (has_size && dc_table_column(header, "x_min|x1|left") < 0 && options->text_boxes != DC_TEXT_BOXES_XYWH)
        return dc_table_fail(header, error,
                             "x and y may be a box's corner or its centre; for the top-left corner, give "
                             "--text-boxes xywh");
    bool has_image_ids =
        header && dc_table_column(header, DC_IMAGE_COLUMN) == dc_table_column(header, "image_id");
    g_autoptr(GHashTable) coco_ids = has_image_ids ? index_coco_ids(dataset) : NULL;
    Reading reading = {detections, has_size, class_names, .coco_ids = coco_ids,
                       .has_class_ids = header && dc_table_column(header, DC_CLASS_COLUMN) ==
                                                      dc_table_column(header, "category_id")};
    DcRows rows = {dataset, .keep_faults = has_size};
    return dc_rows_read(&rows, path, &(DcRowsFormat){has_size ? with_size : with_corners, REQUIRED, read_row},
                        &reading, error);
}
