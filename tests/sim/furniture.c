/* Chairs, tables and other things that stand on the floor. */
#include "tests/sim/props.h"

static const DcSimMaterial DARK_METAL = {.color = 0x34363b, .gloss = 0.5};

uint32_t dc_sim_bright_color(DcRandom *random)
{
    static const uint32_t colors[] = {0xd1493f, 0xe9b13a, 0x2f7fc1, 0x2e9c8a, 0xe57a3c, 0x35508f, 0x74a84f};
    return DC_SIM_PICK(random, colors);
}

DcSimMaterial dc_sim_timber(DcRandom *random)
{
    static const uint32_t woods[][2] = {{0xdcb583, 0xb98a55}, {0xb07f52, 0x855733}, {0xe3c9a0, 0xc5a273}};
    const uint32_t *wood = DC_SIM_PICK(random, woods);
    return (DcSimMaterial){wood[0], wood[1], dc_sim_wood, (uint32_t)dc_random_next(random), .gloss = 0.15};
}

static DcSimMaterial upholstery(DcRandom *random)
{
    static const uint32_t colors[] = {0x3f6f8f, 0xb5563f, 0x4d7d68, 0x5b6270, 0xcf9b3d};
    return (DcSimMaterial){.color = DC_SIM_PICK(random, colors), .pattern = dc_sim_fabric};
}

/* Four legs up to `top`, whose x and y give the corners; the feet stand `splay` further out. */
static void add_legs(DcSimScene *scene, const DcSimMaterial *material, DcVec3 top, double splay,
                     double radius)
{
    for (int x = -1; x <= 1; x += 2)
        for (int y = -1; y <= 1; y += 2)
            dc_sim_add_rod(scene, material, dc_sim_vec(x * (top.x + splay), y * (top.y + splay), 0),
                           dc_sim_vec(x * top.x, y * top.y, top.z), radius * 0.65, radius);
}

int dc_sim_chair(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, "chair", pose);
    DcSimMaterial wood = dc_sim_timber(random), seat = upholstery(random);
    if (dc_random_below(random, 2))
        wood = (DcSimMaterial){.color = dc_random_below(random, 2) ? 0x5f8f86 : 0x3a4a56, .gloss = 0.3};
    add_legs(scene, &wood, dc_sim_vec(0.17, 0.17, 0.43), 0.035, 0.021);
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, 0.43), dc_sim_vec(0.42, 0.42, 0.03), 0.012);
    dc_sim_add_box(scene, &seat, dc_sim_vec(0, -0.015, 0.46), dc_sim_vec(0.38, 0.36, 0.04), 0.02);
    scene->frame = dc_sim_tilt(0, 0.185, 0.44, -0.14);
    for (int i = -2; i <= 2; i++) {
        double radius = abs(i) == 2 ? 0.015 : 0.009;
        dc_sim_add_rod(scene, &wood, dc_sim_vec(i * 0.085, 0, 0), dc_sim_vec(i * 0.092, 0, 0.38), radius,
                       radius);
    }
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, 0.4), dc_sim_vec(0.43, 0.028, 0.09), 0.013);
    return id;
}

int dc_sim_office_chair(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, "chair", pose);
    DcSimMaterial cloth = upholstery(random), chrome = {.color = 0xb9bec6, .gloss = 1};
    for (int i = 0; i < 5; i++) {
        DcVec3 foot = {0.28 * cos(i * 2 * M_PI / 5), 0.28 * sin(i * 2 * M_PI / 5), 0.065};
        dc_sim_add_rod(scene, &DARK_METAL, dc_sim_vec(0, 0, 0.12), foot, 0.022, 0.015);
        dc_sim_add_ellipsoid(scene, &DARK_METAL, dc_sim_vec(foot.x, foot.y, 0.028),
                             dc_sim_vec(0.056, 0.056, 0.056));
    }
    dc_sim_add_rod(scene, &chrome, dc_sim_vec(0, 0, 0.1), dc_sim_vec(0, 0, 0.43), 0.026, 0.02);
    dc_sim_add_box(scene, &cloth, dc_sim_vec(0, 0, 0.46), dc_sim_vec(0.47, 0.46, 0.085), 0.042);
    for (int side = -1; side <= 1; side += 2) {
        dc_sim_add_rod(scene, &DARK_METAL, dc_sim_vec(side * 0.22, 0.04, 0.43),
                       dc_sim_vec(side * 0.27, 0.04, 0.64), 0.014, 0.014);
        dc_sim_add_box(scene, &DARK_METAL, dc_sim_vec(side * 0.27, 0, 0.65), dc_sim_vec(0.055, 0.25, 0.028),
                       0.013);
    }
    scene->frame = dc_sim_tilt(0, 0.22, 0.43, -0.12);
    dc_sim_add_box(scene, &DARK_METAL, dc_sim_vec(0, 0.035, 0.15), dc_sim_vec(0.07, 0.025, 0.34), 0.01);
    dc_sim_add_box(scene, &cloth, dc_sim_vec(0, 0, 0.35), dc_sim_vec(0.43, 0.075, 0.4), 0.037);
    return id;
}

int dc_sim_desk(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial wood = dc_sim_timber(random), paint = {.color = 0xeeece6};
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, DC_SIM_TABLE_HEIGHT - 0.017), dc_sim_vec(1.7, 0.75, 0.034),
                   0.006);
    add_legs(scene, &DARK_METAL, dc_sim_vec(0.79, 0.32, DC_SIM_TABLE_HEIGHT - 0.03), 0, 0.024);
    dc_sim_add_box(scene, &paint, dc_sim_vec(-0.54, 0.02, 0.31), dc_sim_vec(0.4, 0.56, 0.62), 0.004);
    for (int i = 0; i < 3; i++) {
        double z = 0.12 + 0.195 * i;
        dc_sim_add_box(scene, &paint, dc_sim_vec(-0.54, -0.268, z), dc_sim_vec(0.38, 0.018, 0.18), 0.005);
        dc_sim_add_box(scene, &wood, dc_sim_vec(-0.54, -0.285, z + 0.04), dc_sim_vec(0.12, 0.016, 0.016),
                       0.005);
    }
    return id;
}

int dc_sim_table(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial wood = dc_sim_timber(random);
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, DC_SIM_TABLE_HEIGHT - 0.018), dc_sim_vec(1.3, 0.85, 0.036),
                   0.012);
    dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, DC_SIM_TABLE_HEIGHT - 0.07), dc_sim_vec(1.1, 0.66, 0.07),
                   0);
    add_legs(scene, &wood, dc_sim_vec(0.54, 0.32, DC_SIM_TABLE_HEIGHT - 0.03), 0.04, 0.034);
    return id;
}

static void add_row_of_books(DcSimScene *scene, DcRandom *random, double z)
{
    double x = dc_random_uniform(random, -0.41, -0.25), end = dc_random_uniform(random, 0.05, 0.36);
    while (x < end) {
        double width = dc_random_uniform(random, 0.022, 0.045),
               height = dc_random_uniform(random, 0.19, 0.28);
        uint32_t color = dc_random_below(random, 4) ? dc_sim_bright_color(random) : 0xe9e2d0;
        DcSimMaterial cover = {
            .color = color, .accent = dc_random_below(random, 3) ? color : 0xf3ead2, dc_sim_band};
        dc_sim_add_box(scene, &cover,
                       dc_sim_vec(x + width / 2, dc_random_uniform(random, -0.04, -0.01), z + height / 2),
                       dc_sim_vec(width - 0.002, 0.18, height), 0);
        x += width;
    }
}

int dc_sim_bookshelf(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial wood = dc_sim_timber(random);
    for (int side = -1; side <= 1; side += 2)
        dc_sim_add_box(scene, &wood, dc_sim_vec(side * 0.43, 0, 0.92), dc_sim_vec(0.025, 0.3, 1.84), 0);
    for (int i = 0; i < 6; i++) {
        dc_sim_add_box(scene, &wood, dc_sim_vec(0, 0, 0.06 + 0.35 * i), dc_sim_vec(0.84, 0.29, 0.024), 0);
        if (i < 5)
            add_row_of_books(scene, random, 0.072 + 0.35 * i);
    }
    return id;
}

int dc_sim_sofa(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, NULL, pose);
    DcSimMaterial cloth = upholstery(random), wood = dc_sim_timber(random);
    add_legs(scene, &wood, dc_sim_vec(0.8, 0.32, 0.14), 0.02, 0.026);
    dc_sim_add_box(scene, &cloth, dc_sim_vec(0, 0, 0.23), dc_sim_vec(1.76, 0.8, 0.2), 0.03);
    for (int side = -1; side <= 1; side += 2) {
        dc_sim_add_box(scene, &cloth, dc_sim_vec(side * 0.84, 0, 0.38), dc_sim_vec(0.17, 0.82, 0.5), 0.06);
        dc_sim_add_box(scene, &cloth, dc_sim_vec(side * 0.378, -0.08, 0.39), dc_sim_vec(0.75, 0.68, 0.15),
                       0.05);
        dc_sim_add_box(scene, &cloth, dc_sim_vec(side * 0.378, 0.29, 0.6), dc_sim_vec(0.75, 0.22, 0.5), 0.08);
    }
    for (int side = -1; side <= 1; side += 2) {
        DcSimMaterial cushion = {.color = 0xefe6d2, .accent = dc_sim_bright_color(random), dc_sim_blotches};
        scene->frame = dc_sim_tilt(side * 0.52, 0.08, 0.63, -0.35);
        dc_sim_add_box(scene, &cushion, dc_sim_vec(0, 0, 0), dc_sim_vec(0.38, 0.12, 0.36), 0.06);
    }
    return id;
}
