/* A hand-held camera's walk through a synthetic room. */
#pragma once
#include "tests/sim/room.h"

typedef enum {
    DC_SIM_WALK_DESK,  /* an arc in front of the desk */
    DC_SIM_WALK_TABLE, /* an arc round the dining table */
    DC_SIM_WALK_TURN,  /* a whole turn in the middle of the room, and a little more */
} DcSimWalk;

/* Stands a post where it hides things for a part of the walk. */
void dc_sim_add_occluder(DcSimRoom *room, DcSimWalk walk, DcRandom *random);

/* `progress` runs from 0 to 1. */
DcPose dc_sim_walk_pose(const DcSimRoom *room, DcSimWalk walk, double progress);
