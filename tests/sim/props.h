/* Ready-made things of real size. Each stands on the origin of `pose` and faces -y, takes its colours and
 * proportions from `random`, and returns its object's id. */
#pragma once
#include "lib/core/random.h"
#include "tests/sim/scene.h"

typedef int DcSimProp(DcSimScene *scene, DcPose pose, DcRandom *random);

/* The eight default classes. */
DcSimProp dc_sim_chair, dc_sim_office_chair, dc_sim_monitor, dc_sim_cup, dc_sim_bottle, dc_sim_bowl,
    dc_sim_keyboard, dc_sim_mouse, dc_sim_phone;

/* Scenery, without a class. A desk's top is 1.7 by 0.75 m and a table's 1.3 by 0.85 m. */
#define DC_SIM_TABLE_HEIGHT 0.74
DcSimProp dc_sim_desk, dc_sim_table, dc_sim_bookshelf, dc_sim_sofa, dc_sim_plant, dc_sim_small_plant,
    dc_sim_books;

/* Scenery on a wall: the origin is on the wall, at the thing's centre, or for a door its foot. */
DcSimProp dc_sim_picture, dc_sim_window, dc_sim_door;

#define DC_SIM_PICK(random, choices) ((choices)[dc_random_below(random, G_N_ELEMENTS(choices))])

uint32_t dc_sim_bright_color(DcRandom *random);
DcSimMaterial dc_sim_timber(DcRandom *random);
