#include "dataset-tools/video/label/finds.h"
#include "dataset-tools/video/label/labels.h"
#include "lib/core/random.h"

static void test_labels_round_trip(void)
{
    DcRandom random = {1};
    for (int trial = 0; trial < 50; trial++) {
        int count = 1 + (int)dc_random_below(&random, 300);
        g_autoptr(DcLabels) labels = dc_labels_new(count);
        for (int number = 1; number <= 3; number++)
            g_assert_true(dc_labels_name(labels, dc_labels_add(labels, NULL), "cup", "", NULL));
        for (int i = 0; i < count; i++)
            labels->of[i] =
                i && dc_random_below(&random, 3) ? labels->of[i - 1] : dc_random_below(&random, 4);
        g_autoptr(json_t) json = dc_labels_to_json(labels);
        g_autoptr(DcLabels) again = dc_labels_from_json(json, "labels", count, NULL);
        g_assert_cmpmem(again->of, count, labels->of, count);
        g_assert_cmpstr(again->objects[3].instance, ==, "cup_3");
        g_assert_null(dc_labels_from_json(json, "labels", count + 1, NULL));
    }
}

static void add_stretch(DcFinds *finds, const DcDatasetBox *box, int first, int end)
{
    g_autoptr(GArray) surfels = g_array_new(false, false, sizeof(int));
    for (int surfel = first; surfel < end; surfel++)
        g_array_append_val(surfels, surfel);
    dc_finds_add(finds, box, surfels);
}

static void test_parts_join_but_neighbours_do_not(void)
{
    const DcDatasetBox back = {.image = 0}, seat = {.image = 1}, left = {.image = 2}, right = {.image = 2};
    g_autoptr(DcFinds) finds = dc_finds_new(400);
    add_stretch(finds, &back, 0, 100);
    add_stretch(finds, &seat, 90, 190);
    add_stretch(finds, &left, 200, 330);
    add_stretch(finds, &right, 270, 400);
    dc_finds_join_parts(finds);
    g_assert_cmpuint(finds->all->len, ==, 3);
    for (guint i = 0; i < finds->all->len; i++) {
        const DcFind *find = finds->all->pdata[i];
        g_assert_cmpuint(find->members->len, ==, dc_find_has_image(find, 2) ? 130 : 190);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/video-labels/round-trip", test_labels_round_trip);
    g_test_add_func("/video-labels/parts-join", test_parts_join_but_neighbours_do_not);
    return g_test_run();
}
