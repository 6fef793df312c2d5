/* Monitors, keyboards, mice and telephones. */
#include "tests/sim/props.h"

static const DcSimMaterial BLACK_PLASTIC = {.color = 0x2c2e33, .gloss = 0.5};
static const DcSimMaterial WHITE_PLASTIC = {.color = 0xeceef0, .gloss = 0.3};

int dc_sim_monitor(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    static const uint32_t wallpapers[][2] = {
        {0x2458b8, 0x58c8e0}, {0x5a3aa0, 0xf08a6a}, {0x0f6a70, 0x9ad8a0}};
    int id = dc_sim_begin(scene, "monitor", pose);
    const uint32_t *wallpaper = DC_SIM_PICK(random, wallpapers);
    DcSimMaterial screen = {wallpaper[0], wallpaper[1],      dc_sim_screen, (uint32_t)dc_random_next(random),
                            .glow = 0.85, .depth_loss = 0.15};
    double width = dc_random_uniform(random, 0.48, 0.58), height = width * 0.6;
    dc_sim_add_box(scene, &BLACK_PLASTIC, dc_sim_vec(0, 0.01, 0.007), dc_sim_vec(0.22, 0.16, 0.014), 0.007);
    dc_sim_add_box(scene, &BLACK_PLASTIC, dc_sim_vec(0, 0.04, 0.12), dc_sim_vec(0.055, 0.025, 0.24), 0.008);
    scene->frame = dc_sim_tilt(0, 0.01, 0.11 + height / 2, -0.08);
    dc_sim_add_box(scene, &BLACK_PLASTIC, dc_sim_vec(0, 0, 0), dc_sim_vec(width, 0.028, height), 0.007);
    dc_sim_add_box(scene, &screen, dc_sim_vec(0, -0.014, 0.004),
                   dc_sim_vec(width - 0.026, 0.002, height - 0.034), 0);
    return id;
}

static void add_key(DcSimScene *scene, const DcSimMaterial *material, double column, int row, double span)
{
    const double pitch = 0.022;
    dc_sim_add_box(scene, material,
                   dc_sim_vec((column + span / 2 - 9.25) * pitch, (row - 2.5) * pitch, 0.009),
                   dc_sim_vec(span * pitch - 0.005, pitch - 0.005, 0.005), 0);
}

int dc_sim_keyboard(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, "keyboard", pose);
    bool is_light = dc_random_below(random, 2);
    DcSimMaterial body = {.color = is_light ? 0x8f949b : 0x202226};
    DcSimMaterial keys = {.color = is_light ? 0xfafafa : 0x666b75};
    scene->frame = dc_sim_tilt(0, 0, 0.012, 0.08);
    dc_sim_add_box(scene, &body, dc_sim_vec(0, 0, 0), dc_sim_vec(0.43, 0.152, 0.016), 0.005);
    for (int row = 0; row < 6; row++) {
        /* Rows start with keys of different widths, and the nearest has the space bar. */
        double column = 0;
        while (column < 14) {
            double span = column == 0 ? 2.25 - 0.25 * row : row == 0 && column == 4.25 ? 6 : 1;
            if (column + span > 13.1)
                span = 14 - column;
            add_key(scene, &keys, column, row, span);
            column += span;
        }
        for (int i = 0; i < 4; i++)
            add_key(scene, &keys, 14.5 + i, row, 1);
    }
    return id;
}

int dc_sim_mouse(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, "mouse", pose);
    bool is_light = dc_random_below(random, 2);
    DcSimMaterial shell = {.color = is_light ? 0xeceef0 : 0x41454d, .gloss = 0.9};
    DcSimMaterial seam = {.color = is_light ? 0x55585e : 0xb4b9c2};
    dc_sim_add_ellipsoid(scene, &shell, dc_sim_vec(0, -0.004, 0.017), dc_sim_vec(0.066, 0.108, 0.042));
    dc_sim_add_box(scene, &shell, dc_sim_vec(0, 0.008, 0.012), dc_sim_vec(0.058, 0.095, 0.024), 0.012);
    dc_sim_add_ellipsoid(scene, &seam, dc_sim_vec(0, 0.018, 0.02), dc_sim_vec(0.003, 0.076, 0.036));
    dc_sim_add_rod(scene, &seam, dc_sim_vec(-0.004, 0.028, 0.029), dc_sim_vec(0.004, 0.028, 0.029), 0.011,
                   0.011);
    return id;
}

int dc_sim_phone(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    static const uint32_t colors[] = {0x33363c, 0x33363c, 0xb8352e, 0x3d5a78};
    int id = dc_sim_begin(scene, "phone", pose);
    DcSimMaterial body = {.color = DC_SIM_PICK(random, colors), .gloss = 0.8};
    DcSimMaterial display = {.color = 0xa8d8b8, .glow = 0.6};
    dc_sim_add_box(scene, &body, dc_sim_vec(0, 0.03, 0.025), dc_sim_vec(0.16, 0.1, 0.05), 0.008);
    scene->frame = dc_sim_tilt(0, 0, 0.055, 0.5);
    dc_sim_add_box(scene, &body, dc_sim_vec(0, 0, 0), dc_sim_vec(0.19, 0.19, 0.026), 0.01);
    dc_sim_add_box(scene, &display, dc_sim_vec(0.035, 0.058, 0.013), dc_sim_vec(0.085, 0.036, 0.002), 0);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 3; column++)
            dc_sim_add_box(scene, &WHITE_PLASTIC,
                           dc_sim_vec(0.007 + 0.028 * column, 0.015 - 0.027 * row, 0.014),
                           dc_sim_vec(0.02, 0.017, 0.005), 0);
    dc_sim_add_box(scene, &body, dc_sim_vec(-0.06, 0, 0.046), dc_sim_vec(0.036, 0.18, 0.02), 0.01);
    for (int end = -1; end <= 1; end += 2)
        dc_sim_add_box(scene, &body, dc_sim_vec(-0.06, end * 0.078, 0.033), dc_sim_vec(0.054, 0.056, 0.042),
                       0.016);
    /* The coiled cord. */
    scene->frame = dc_sim_place(0, 0, 0, 0);
    for (int i = 0; i < 14; i++) {
        double angle = M_PI * (1.9 - 1.3 * i / 13);
        dc_sim_add_ellipsoid(scene, &body,
                             dc_sim_vec(-0.09 + 0.032 * cos(angle), -0.075 + 0.05 * sin(angle), 0.007),
                             dc_sim_vec(0.013, 0.013, 0.013));
    }
    return id;
}
