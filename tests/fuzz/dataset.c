/* Every dataset reader; the seed chooses the format. What was read must survive our own folder format. */
#include "lib/dataset/folder.h"
#include "tests/fuzz/target.h"
#include "tests/support/bundle.h"
#include "tests/support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = dc_bundle_unpack(data, size), *copy = dc_test_scratch("copy");
    DcOpenOptions options = {.quiet = true, .text_boxes = DC_TEXT_BOXES_XYXY, .image_sizes = "640x480"};
    g_autoptr(GError) error = NULL;
    g_autoptr(DcDataset) dataset = dc_dataset_open(path, &options, &error);
    g_assert_true(!dataset != !error);
    if (!dataset || !dc_path_remove(copy, NULL) || !dc_dataset_write_tables(dataset, copy, NULL))
        return 0;
    g_autoptr(DcDataset) again = dc_dataset_open(copy, &(DcOpenOptions){.quiet = true}, &error);
    g_assert_no_error(error);
    g_assert_cmpint(again->image_count, ==, dataset->image_count);
    g_assert_cmpuint(again->box_count, ==, dataset->box_count);
    g_assert_cmpuint(again->vote_count, ==, dataset->vote_count);
    return 0;
}
