/* Other tests take the renderer's output as the truth, so it is held to geometry here. */
#include "consensus/match.h"
#include "tests/sim/crowd.h"
#include "tests/sim/record.h"
#include "tests/sim/room.h"

enum { WIDTH = 160, HEIGHT = 120, WALL = 1, BLOCK = 2, HIDDEN = 3 };

/* Seen along +y from the origin: a wall at 2 m, a 0.4 m block at 1 m, and a ball behind the block. */
static DcSimScene *block_scene(void)
{
    DcSimMaterial grey = {.color = 0x808080};
    DcSimScene *scene = dc_sim_scene_new();
    dc_sim_begin(scene, NULL, dc_sim_place(0, 2.5, 0, 0));
    dc_sim_add_box(scene, &grey, dc_sim_vec(0, 0, 0), dc_sim_vec(9, 1, 9), 0);
    dc_sim_begin(scene, "block", dc_sim_place(0, 1.005, 0, 0));
    dc_sim_add_box(scene, &grey, dc_sim_vec(0, 0, 0), dc_sim_vec(0.4, 0.01, 0.4), 0);
    dc_sim_begin(scene, "ball", dc_sim_place(0, 1.5, 0, 0));
    dc_sim_add_ellipsoid(scene, &grey, dc_sim_vec(0, 0, 0), dc_sim_vec(0.3, 0.3, 0.3));
    return scene;
}

static DcSimCamera block_camera(void)
{
    return dc_sim_kinect(WIDTH, HEIGHT, dc_sim_look_at(dc_sim_vec(0, 0, 0), dc_sim_vec(0, 1, 0)));
}

static void test_truth_follows_the_pinhole(void)
{
    g_autoptr(DcSimScene) scene = block_scene();
    DcSimCamera camera = block_camera();
    camera.sensor = (DcSimSensor){0};
    g_autoptr(DcSimFrame) frame = dc_sim_render(scene, &camera, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        g_assert_cmpint(frame->depth->mm[i], ==, frame->objects[i] == WALL ? 2000 : 1000);
    double focal = camera.intrinsics.fx;
    DcBox box = frame->sightings[BLOCK].box;
    g_assert_cmpfloat_with_epsilon(box.x_min, WIDTH / 2.0 - 0.2 * focal, 0.5);
    g_assert_cmpfloat_with_epsilon(box.y_max, HEIGHT / 2.0 + 0.2 * focal, 0.5);
    g_assert_cmpint(frame->sightings[HIDDEN].pixels, ==, 0);
    g_assert_cmpfloat_with_epsilon(frame->sightings[HIDDEN].whole_pixels, M_PI * pow(0.1 * focal, 2), 20);
}

static void test_sensor_has_shadows_and_steps(void)
{
    g_autoptr(DcSimScene) scene = block_scene();
    DcSimCamera camera = block_camera();
    g_autoptr(DcSimFrame) frame = dc_sim_render(scene, &camera, 1);
    /* 7.5 cm of baseline between 1 and 2 m is 4.9 pixels of shadow, on the left alone. */
    const uint16_t *row = &frame->depth->mm[HEIGHT / 2 * WIDTH];
    int left = (int)frame->sightings[BLOCK].box.x_min, right = (int)frame->sightings[BLOCK].box.x_max;
    g_assert_cmpint(row[left - 3], ==, 0);
    g_assert_cmpint(row[left - 6], >, 0);
    g_assert_cmpint(row[right], >, 0);

    g_autoptr(GHashTable) levels = g_hash_table_new(NULL, NULL);
    double sum = 0;
    for (int i = 0; i < 10 * WIDTH; i++) {
        g_hash_table_add(levels, GINT_TO_POINTER(frame->depth->mm[i]));
        sum += frame->depth->mm[i];
    }
    g_assert_cmpfloat_with_epsilon(sum / (10 * WIDTH), 2000, 2);
    g_assert_cmpint(g_hash_table_size(levels), >=, 2);
    g_assert_cmpint(g_hash_table_size(levels), <=, 5);
}

static DcDataset *desk_pictures(int count)
{
    DcDataset *dataset = dc_sim_dataset_new();
    for (int i = 0; i < count; i++) {
        g_autoptr(DcSimRoom) room = dc_sim_room_new((uint64_t)i);
        DcSimCamera camera = dc_sim_kinect(WIDTH, HEIGHT, dc_sim_room_view(room, 0, &(DcRandom){1}));
        g_autoptr(DcSimFrame) frame = dc_sim_render(room->scene, &camera, 1);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            g_assert_cmpint(frame->objects[pixel], >, 0);
        g_autofree char *id = g_strdup_printf("%d", i);
        dc_sim_record_frame(dataset, id, id, room->scene, &camera, frame);
    }
    return dataset;
}

static void test_only_honest_workers_find_objects(void)
{
    g_autoptr(DcDataset) dataset = desk_pictures(2);
    g_autoptr(DcByImage) boxes = dc_dataset_boxes_by_image(dataset);
    g_assert_cmpuint(boxes->start[1], >=, 6);
    g_autoptr(GArray) truth = g_array_new(FALSE, FALSE, sizeof(DcCrowdVote));
    for (size_t i = 0; i < boxes->start[1]; i++)
        g_array_append_vals(truth, &(DcCrowdVote){dataset->boxes[i].box, dataset->boxes[i].class_index, 0},
                            1);

    DcCrowdScore scores[4] = {0};
    int workers[4] = {0};
    DcSimTask task = {dataset, boxes, 0, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, 8};
    for (int number = 0; number < 90; number++) {
        DcSimWorker worker = dc_sim_worker(1, number, 1 / 3.0);
        g_autoptr(GArray) answer = dc_sim_answer(&worker, &task, &(DcRandom){(uint64_t)number});
        workers[worker.habit]++;
        dc_crowd_score_add(&scores[worker.habit], dc_crowd_match((void *)answer->data, answer->len,
                                                                 (void *)truth->data, truth->len, 0.5, NULL));
    }
    g_assert_cmpfloat_with_epsilon(dc_crowd_f1(scores[DC_SIM_HONEST]), 0.78, 0.15);
    for (int habit = DC_SIM_EMPTY_SPAMMER; habit <= DC_SIM_WHOLE_SPAMMER; habit++) {
        g_assert_cmpint(workers[habit], ==, 10);
        g_assert_cmpfloat(dc_crowd_f1(scores[habit]), <, 0.05);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sim/truth-follows-the-pinhole", test_truth_follows_the_pinhole);
    g_test_add_func("/sim/sensor-has-shadows-and-steps", test_sensor_has_shadows_and_steps);
    g_test_add_func("/sim/only-honest-workers-find-objects", test_only_honest_workers_find_objects);
    return g_test_run();
}
