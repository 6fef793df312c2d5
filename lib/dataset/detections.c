#include "lib/dataset/detections.h"

#include "lib/dataset/rows.h"

enum { CLASS = 1, X_MIN, SCORE = 6, COLUMN_COUNT };
static const char *const columns[] = {"image", "class", "x_min", "y_min", "x_max", "y_max", "score", NULL};

static bool read_row(DcRows *rows, void *detections, GError **error)
{
    DcDetection found;
    if ((found.image = dc_rows_image(rows, error)) < 0 ||
        (found.class_index = dc_rows_class(rows, CLASS, error)) < 0 ||
        !dc_rows_box(rows, X_MIN, NULL, &found.box, error) ||
        !dc_table_number(rows->table, rows->column[SCORE], &found.score, error))
        return false;
    g_array_append_val((GArray *)detections, found);
    return true;
}

GArray *dc_detections_read(DcDataset *dataset, const char *path, G_GNUC_UNUSED const DcOpenOptions *options, GError **error)
{
    g_autoptr(GArray) detections = g_array_new(false, false, sizeof(DcDetection));
    DcRows rows = {.dataset = dataset};
    if (!dc_rows_read(&rows, path, &(DcRowsFormat){columns, COLUMN_COUNT, read_row}, detections, error))
        return NULL;
    return g_steal_pointer(&detections);
}

bool dc_detections_write(const DcDataset *dataset, const DcDetection *detections, size_t count,
                         const char *path, GError **error)
{
    g_autoptr(DcOutput) output = dc_output_open(path, DC_WRITE_DEFAULT, error);
    if (!output)
        return false;
    DcTableWriter writer = {.stream = dc_output_stream(output)};
    dc_table_put_row(&writer, columns);
    for (size_t i = 0; i < count; i++) {
        const DcDetection *found = &detections[i];
        dc_table_put_text(&writer, dataset->images[found->image].id);
        dc_table_put_text(&writer, dataset->classes[found->class_index].name);
        const double edges[] = {found->box.x_min, found->box.y_min, found->box.x_max, found->box.y_max};
        for (int edge = 0; edge < 4; edge++)
            dc_table_put_number(&writer, edges[edge], 2);
        dc_table_put_number(&writer, found->score, 6);
        dc_table_end_row(&writer);
    }
    return dc_output_commit(output, error);
}
