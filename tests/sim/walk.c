#include "tests/sim/walk.h"

#include "tests/sim/props.h"

void dc_sim_add_occluder(DcSimRoom *room, DcSimWalk walk, DcRandom *random)
{
    DcPose top = walk == DC_SIM_WALK_TABLE ? room->table : room->desk;
    DcSimMaterial timber = dc_sim_timber(random);
    dc_sim_begin(room->scene, NULL,
                 dc_pose_compose(top, dc_sim_place(0.42, -0.78, -DC_SIM_TABLE_HEIGHT, 0.3)));
    dc_sim_add_box(room->scene, &timber, dc_sim_vec(0, 0, 0.56), dc_sim_vec(0.24, 0.16, 1.12), 0.005);
}

DcPose dc_sim_walk_pose(const DcSimRoom *room, DcSimWalk walk, double progress)
{
    double phase = 2 * M_PI * progress;
    DcVec3 shake = {0.02 * sin(3.1 * phase), 0.02 * sin(2.3 * phase + 1), 0.03 * sin(1.7 * phase + 2)};
    if (walk == DC_SIM_WALK_TURN) {
        DcVec3 ahead = {sin(1.1 * phase), cos(1.1 * phase), 0};
        DcVec3 eye = dc_sim_step(dc_vec3_add(dc_sim_vec(0, 0, 1.45), shake), -0.3, ahead);
        return dc_sim_look_at(eye, dc_sim_step(dc_sim_vec(0, 0, 0.7), 1.6, ahead));
    }
    const DcPose *top = walk == DC_SIM_WALK_TABLE ? &room->table : &room->desk;
    double angle = -0.7 + 1.4 * progress, distance = 1.45 + 0.1 * cos(phase);
    DcVec3 eye = {distance * sin(angle), -distance * cos(angle), 0.68};
    DcVec3 aim = {0.25 * sin(phase), 0, 0.03};
    return dc_sim_look_at(dc_pose_apply(*top, dc_vec3_add(eye, shake)), dc_pose_apply(*top, aim));
}
