/* Cups, bottles and bowls. */
#include "tests/sim/props.h"

static DcSimMaterial glaze(DcRandom *random)
{
    return (DcSimMaterial){.color = dc_sim_bright_color(random), .gloss = 0.9};
}

int dc_sim_cup(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    int id = dc_sim_begin(scene, "cup", pose);
    DcSimMaterial outside = glaze(random), inside = {.color = 0xf7f3ea, .gloss = 0.6};
    DcSimMaterial coffee = {.color = 0x4a2a17, .gloss = 0.5};
    double radius = dc_random_uniform(random, 0.04, 0.047), height = dc_random_uniform(random, 0.09, 0.11);
    double foot = radius * dc_random_uniform(random, 0.82, 1);
    dc_sim_add_lathe(scene, &outside, (DcSimRing[]){{foot - 0.005, 0}, {foot, 0.008}, {radius, height}}, 3);
    DcSimRing lining[] = {{radius - 0.008, height * 0.7}, {radius - 0.004, height}, {radius, height + 0.002}};
    dc_sim_add_lathe(scene, &inside, lining, 3);
    dc_sim_add_rod(scene, &coffee, dc_sim_vec(0, 0, 0.01), dc_sim_vec(0, 0, height * 0.8), foot - 0.006,
                   radius - 0.006);
    DcVec3 last = {0};
    for (int i = 0; i <= 8; i++) {
        double angle = M_PI * i / 8;
        DcVec3 next = {(radius + foot) / 2 - 0.003 + 0.032 * sin(angle), 0,
                       height * (0.52 + 0.3 * cos(angle))};
        if (i > 0)
            dc_sim_add_rod(scene, &outside, last, next, 0.006, 0.006);
        last = next;
    }
    return id;
}

int dc_sim_bottle(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    static const DcSimMaterial glasses[] = {
        {.color = 0x2c6b3c, .gloss = 1, .transparency = 0.1, .depth_loss = 0.25},
        {.color = 0x7a4318, .gloss = 1, .transparency = 0.1, .depth_loss = 0.25},
        {.color = 0x6fb4e0, .gloss = 1, .transparency = 0.4, .depth_loss = 0.4},
        {.color = 0xf29a2e, .gloss = 1},
    };
    int id = dc_sim_begin(scene, "bottle", pose);
    DcSimMaterial glass = DC_SIM_PICK(random, glasses), cap = glaze(random);
    DcSimMaterial label = {.color = 0xf6f0e0, .accent = cap.color, .pattern = dc_sim_band};
    double radius = dc_random_uniform(random, 0.033, 0.039), body = dc_random_uniform(random, 0.14, 0.17);
    double top = body + dc_random_uniform(random, 0.08, 0.12);
    DcSimRing rings[] = {
        {radius - 0.005, 0},          {radius, 0.008},       {radius, body - 0.01}, {radius, body},
        {radius * 0.85, body + 0.02}, {0.019, body + 0.042}, {0.014, body + 0.06},  {0.013, top}};
    dc_sim_add_lathe(scene, &glass, rings, G_N_ELEMENTS(rings));
    dc_sim_add_lathe(scene, &label, (DcSimRing[]){{radius + 0.001, body * 0.3}, {radius + 0.001, body * 0.8}},
                     2);
    dc_sim_add_rod(scene, &cap, dc_sim_vec(0, 0, top - 0.015), dc_sim_vec(0, 0, top + 0.005), 0.016, 0.016);
    return id;
}

int dc_sim_bowl(DcSimScene *scene, DcPose pose, DcRandom *random)
{
    enum { RINGS = 7 };
    int id = dc_sim_begin(scene, "bowl", pose);
    DcSimMaterial outside = glaze(random), inside = {.color = 0xf2eee4, .gloss = 0.6};
    double radius = dc_random_uniform(random, 0.08, 0.11),
           height = radius * dc_random_uniform(random, 0.7, 0.85);
    DcSimRing shell[RINGS], lining[RINGS];
    for (int i = 0; i < RINGS; i++) {
        double angle = 0.42 + (M_PI / 2 - 0.5) * i / (RINGS - 1);
        shell[i] = (DcSimRing){radius * sin(angle), height * (1 - cos(angle))};
        lining[i] = (DcSimRing){shell[i].radius - 0.005, shell[i].z + 0.002};
    }
    DcSimRing lip[] = {lining[RINGS - 1], {shell[RINGS - 1].radius + 0.002, shell[RINGS - 1].z + 0.003}};
    dc_sim_add_lathe(scene, &outside, shell, RINGS);
    dc_sim_add_lathe(scene, &inside, lining, RINGS);
    dc_sim_add_lathe(scene, &outside, lip, 2);
    dc_sim_add_rod(scene, &outside, dc_sim_vec(0, 0, 0), dc_sim_vec(0, 0, shell[0].z), shell[0].radius,
                   shell[0].radius);
    dc_sim_add_rod(scene, &inside, dc_sim_vec(0, 0, shell[0].z), dc_sim_vec(0, 0, lining[0].z + 0.001),
                   lining[0].radius, lining[0].radius);
    return id;
}
