/* A furnished room with all eight default classes: a desk at the +y wall, a dining table and a sofa. */
#pragma once
#include "lib/core/random.h"
#include "tests/sim/scene.h"

/* The floor is centred on the origin. */
#define DC_SIM_ROOM_WIDTH 4.8
#define DC_SIM_ROOM_LENGTH 4.4
#define DC_SIM_ROOM_HEIGHT 2.6

typedef struct {
    DcSimScene *scene;  /* more may be added; it has no cast shadows yet */
    DcPose desk, table; /* the centres of their tops */
} DcSimRoom;

DcSimRoom *dc_sim_room_new(uint64_t seed);
void dc_sim_room_free(DcSimRoom *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSimRoom, dc_sim_room_free)

/* Where someone would stand to photograph it: in turn the desk, the table and the desk from further off. */
DcPose dc_sim_room_view(const DcSimRoom *room, int view, DcRandom *random);
