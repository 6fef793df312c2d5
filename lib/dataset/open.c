#include "lib/core/table.h"
#include "lib/dataset/folder.h"
#include "lib/dataset/reading.h"

static bool read_lone_table(DcDataset *dataset, const char *path, const DcOpenOptions *options, GError **error)
{
    g_autoptr(DcTable) table = dc_table_open(path, (const char *[]){"image", NULL}, error);
    if (!table)
        return false;
    if (dc_table_column(table, "worker") >= 0)
        return dc_dataset_read_votes(dataset, path, true, options, error);
    return dc_dataset_read_boxes(dataset, path, true, options, error);
}

DcDataset *dc_dataset_open(const char *path, const DcOpenOptions *options, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return dc_dataset_open_folder(path, options, error);
    return dc_dataset_read_with(read_lone_table, "csv", path, options, error);
}
