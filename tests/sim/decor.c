/* Plants, books and what hangs on walls. */
#include "tests/sim/props.h"

static const DcSimMaterial WHITE_PAINT = {.color = 0xf6f4ef, .gloss = 0.2};

static int add_plant(DcSimScene *scene, DcPose pose, DcRandom *random, double size)
{
    int id = dc_sim_begin(scene, NULL, pose);
    /* A square pot, which nobody takes for a cup or a bowl. */
    DcSimMaterial pot = {.color = dc_random_below(random, 2) ? 0xc4714b : 0xe9e6df},
                  soil = {.color = 0x3b2c22};
    dc_sim_add_box(scene, &pot, dc_sim_vec(0, 0, 0.14 * size),
                   dc_vec3_scale(dc_sim_vec(0.26, 0.26, 0.28), size), 0.02 * size);
    dc_sim_add_box(scene, &soil, dc_sim_vec(0, 0, 0.28 * size), dc_sim_vec(0.21 * size, 0.21 * size, 0.002),
                   0);
    for (int i = 0; i < 26; i++) {
        static const uint32_t greens[] = {0x3f7d45, 0x58994f, 0x2f6b3f, 0x6fa857};
        DcSimMaterial leaf = {.color = DC_SIM_PICK(random, greens), .gloss = 0.3};
        double stem = size * dc_random_uniform(random, 0.15, 0.3 + 0.018 * i), lean = 0.6 - 0.02 * i;
        scene->frame = dc_pose_compose(dc_sim_place(0, 0, 0.27 * size, 2.4 * i), dc_sim_tilt(0, 0, 0, lean));
        dc_sim_add_rod(scene, &leaf, dc_sim_vec(0, 0, 0), dc_sim_vec(0, 0, stem), 0.005 * size, 0.004 * size);
        scene->frame =
            dc_pose_compose(scene->frame, dc_sim_tilt(0, 0, stem, dc_random_uniform(random, 0.1, 0.6)));
        dc_sim_add_ellipsoid(scene, &leaf, dc_sim_vec(0, 0, 0.11 * size),
                             dc_vec3_scale(dc_sim_vec(0.11, 0.012, 0.25), size));
    }
    return id;
}

int dc_sim_plant(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    return add_plant(scene, pose, random, dc_random_uniform(random, 1, 1.2));
}

int dc_sim_small_plant(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    return add_plant(scene, pose, random, dc_random_uniform(random, 0.3, 0.36));
}

int dc_sim_books(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial pages = {.color = 0xf2ecdc};
    for (int i = 0; i < 3; i++) {
        DcSimMaterial cover = {.color = dc_sim_bright_color(random)};
        scene->frame = dc_sim_place(0, 0, 0.012 + 0.024 * i, dc_random_uniform(random, -0.25, 0.25));
        dc_sim_add_box(scene, &cover, dc_sim_vec(0, 0, 0), dc_sim_vec(0.15, 0.21, 0.024), 0);
        dc_sim_add_box(scene, &pages, dc_sim_vec(0.003, 0, 0), dc_sim_vec(0.146, 0.212, 0.017), 0);
    }
    return id;
}

int dc_sim_picture(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial frame = dc_sim_timber(random), paint = {.pattern = dc_sim_painting};
    paint.color = dc_sim_bright_color(random);
    paint.accent = dc_sim_bright_color(random);
    paint.seed = (uint32_t)dc_random_next(random);
    double width = 0.13 * (double)(2 + dc_random_below(random, 3)), height = 0.39;
    dc_sim_add_box(scene, &frame, dc_sim_vec(0, -0.012, 0), dc_sim_vec(width + 0.13, 0.024, height + 0.13),
                   0);
    dc_sim_add_box(scene, &WHITE_PAINT, dc_sim_vec(0, -0.024, 0),
                   dc_sim_vec(width + 0.09, 0.002, height + 0.09), 0);
    dc_sim_add_box(scene, &paint, dc_sim_vec(0, -0.025, 0), dc_sim_vec(width - 0.001, 0.002, height - 0.001),
                   0);
    return id;
}

int dc_sim_window(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    static const uint32_t cloths[] = {0xe9dfcb, 0xd9a441, 0x8aa9b8, 0xc98268};
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial view = {
        .pattern = dc_sim_landscape, .seed = (uint32_t)dc_random_next(random), .glow = 1, .depth_loss = 1};
    DcSimMaterial curtain = {.color = DC_SIM_PICK(random, cloths), .pattern = dc_sim_fabric, .glow = 0.15};
    dc_sim_add_box(scene, &view, dc_sim_vec(0, -0.002, 0), dc_sim_vec(1.2, 0.004, 1.1), 0);
    for (int i = -1; i <= 1; i++) {
        dc_sim_add_box(scene, &WHITE_PAINT, dc_sim_vec(i * 0.6, -0.02, 0), dc_sim_vec(0.05, 0.04, 1.15), 0);
        dc_sim_add_box(scene, &WHITE_PAINT, dc_sim_vec(0, -0.015, i * 0.55),
                       dc_sim_vec(1.2, 0.03, i ? 0.05 : 0.025), 0);
    }
    dc_sim_add_box(scene, &WHITE_PAINT, dc_sim_vec(0, -0.04, -0.59), dc_sim_vec(1.34, 0.08, 0.03), 0.006);
    dc_sim_add_rod(scene, &WHITE_PAINT, dc_sim_vec(-0.92, -0.09, 0.7), dc_sim_vec(0.92, -0.09, 0.7), 0.012,
                   0.012);
    for (int side = -1; side <= 1; side += 2) {
        for (int fold = 0; fold < 5; fold++) {
            double x = side * (0.64 + 0.052 * fold);
            dc_sim_add_rod(scene, &curtain, dc_sim_vec(x, -0.08, -0.72), dc_sim_vec(x, -0.08, 0.69), 0.034,
                           0.028);
        }
    }
    return id;
}

int dc_sim_door(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial wood = dc_sim_timber(random), steel = {.color = 0xb9bec6, .gloss = 1};
    dc_sim_add_box(scene, &WHITE_PAINT, dc_sim_vec(0, -0.012, 1.04), dc_sim_vec(0.98, 0.024, 2.08), 0);
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, -0.02, 1), dc_sim_vec(0.82, 0.03, 2), 0);
    dc_sim_add_rod(scene, &steel, dc_sim_vec(0.34, -0.03, 1.02), dc_sim_vec(0.34, -0.08, 1.02), 0.022, 0.01);
    dc_sim_add_rod(scene, &steel, dc_sim_vec(0.35, -0.08, 1.02), dc_sim_vec(0.22, -0.08, 1.02), 0.01, 0.01);
    return id;
}
