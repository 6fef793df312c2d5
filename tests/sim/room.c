#include "tests/sim/room.h"

#include "tests/sim/props.h"

enum { DESK_WALL, WINDOW_WALL, DOOR_WALL, SOFA_WALL };

static double wall_length(int wall)
{
    return wall % 2 ? DC_SIM_ROOM_LENGTH : DC_SIM_ROOM_WIDTH;
}

/* Facing into the room, `right` of the wall's middle as one faces it, and `out` from it. */
static DcPose by_wall(int wall, double right, double out, double height)
{
    return dc_pose_compose(dc_sim_place(0, 0, 0, wall * M_PI / 2),
                           dc_sim_place(right, wall_length(wall + 1) / 2 - out, height, 0));
}

static void add_shell(DcSimScene *scene, DcRandom *random)
{
    static const uint32_t accents[] = {0x9db8ab, 0x9fb6cc, 0xe2bfa0, 0xd9cfb4, 0x7fa3a8, 0xd4b5b0};
    DcSimMaterial floor = dc_sim_timber(random), white = {.color = 0xf6f4ef};
    floor.pattern = dc_sim_planks;
    DcVec3 slab = {DC_SIM_ROOM_WIDTH, DC_SIM_ROOM_LENGTH, 0.1};
    dc_sim_object(scene, dc_sim_begin(scene, NULL, dc_sim_place(0, 0, 0, 0)))->lets_light_in = true;
    dc_sim_add_box(scene, &floor, dc_sim_vec(0, 0, -0.05), slab, 0);
    dc_sim_add_box(scene, &(DcSimMaterial){.color = 0xf0eee9, .glow = 0.5},
                   dc_sim_vec(0, 0, DC_SIM_ROOM_HEIGHT + 0.05), slab, 0);
    uint32_t accent = DC_SIM_PICK(random, accents);
    for (int wall = 0; wall < 4; wall++) {
        DcSimMaterial paint = {.color = wall % 2 ? 0xeee9df : accent, .pattern = dc_sim_wall, .glow = 0.45};
        scene->frame = by_wall(wall, 0, 0, 0);
        dc_sim_add_box(scene, &paint, dc_sim_vec(0, 0.05, DC_SIM_ROOM_HEIGHT / 2),
                       dc_sim_vec(wall_length(wall) + 0.1, 0.1, DC_SIM_ROOM_HEIGHT + 0.1), 0);
        dc_sim_add_box(scene, &white, dc_sim_vec(0, -0.008, 0.05), dc_sim_vec(wall_length(wall), 0.016, 0.1),
                       0);
    }
}

/* Near a spot on `surface`, as someone would have put it down. */
static DcPose near(DcPose surface, double x, double y, double yaw, DcRandom *random)
{
    x += dc_random_uniform(random, -0.025, 0.025);
    y += dc_random_uniform(random, -0.025, 0.025);
    return dc_pose_compose(surface, dc_sim_place(x, y, 0, yaw + dc_random_uniform(random, -0.14, 0.14)));
}

static DcPose top_of(DcPose furniture)
{
    return dc_pose_compose(furniture, dc_sim_place(0, 0, DC_SIM_TABLE_HEIGHT, 0));
}

static DcPose add_workplace(DcSimScene *scene, DcRandom *random)
{
    DcPose floor = by_wall(DESK_WALL, dc_random_uniform(random, 0.2, 0.5), 0.41, 0), top = top_of(floor);
    double side = dc_random_below(random, 2) ? 1 : -1;
    dc_sim_desk(scene, floor, random);
    dc_sim_monitor(scene, near(top, 0, 0.17, 0, random), random);
    dc_sim_keyboard(scene, near(top, -0.05, -0.17, 0, random), random);
    dc_sim_mouse(scene, near(top, 0.29, -0.19, 0.2, random), random);
    dc_sim_phone(scene, near(top, -0.5 * side, 0.08, 0.3 * side, random), random);
    dc_sim_cup(scene, near(top, 0.5 * side, -0.12, side > 0 ? 0 : M_PI, random), random);
    dc_sim_bottle(scene, near(top, 0.44 * side, 0.17, 0, random), random);
    dc_sim_small_plant(scene, near(top, 0.72 * side, 0.2, 0, random), random);
    DcSimProp *extra = dc_random_below(random, 2) ? dc_sim_bowl : dc_sim_books;
    extra(scene, near(top, -0.68 * side, -0.2, 0, random), random);
    dc_sim_office_chair(scene, near(floor, 0.92, -0.74, -1.9, random), random);
    dc_sim_picture(scene, dc_pose_compose(floor, dc_sim_place(-0.42, 0.41, 1.6, 0)), random);
    dc_sim_picture(scene, dc_pose_compose(floor, dc_sim_place(0.42, 0.41, 1.66, 0)), random);
    dc_sim_bookshelf(scene, dc_pose_compose(floor, dc_sim_place(-1.42, 0.24, 0, 0)), random);
    dc_sim_plant(scene, dc_pose_compose(floor, dc_sim_place(1.3, 0, 0, 0.3)), random);
    return top;
}

static DcPose add_dining_corner(DcSimScene *scene, DcRandom *random)
{
    DcPose floor = by_wall(WINDOW_WALL, -0.7, 1.25, 0), top = top_of(floor);
    DcSimMaterial wool = {.color = dc_random_below(random, 2) ? 0x7e93a6 : 0xb9776a, 0xece3d0, dc_sim_rug};
    dc_sim_object(scene, dc_sim_begin(scene, NULL, floor))->lets_light_in = true;
    dc_sim_add_box(scene, &wool, dc_sim_vec(0, 0, 0.003), dc_sim_vec(2.3, 1.9, 0.006), 0);
    dc_sim_table(scene, floor, random);
    static const double seats[][3] = {
        {-0.3, 0.62, 0}, {0.3, 0.62, 0}, {-0.92, 0, M_PI / 2}, {0.92, 0, -M_PI / 2}};
    uint64_t matching_set = dc_random_next(random);
    for (size_t i = 0; i < G_N_ELEMENTS(seats); i++)
        if (i == 0 || dc_random_below(random, 4))
            dc_sim_chair(scene, near(floor, seats[i][0], seats[i][1], seats[i][2], random),
                         &(DcRandom){matching_set});
    dc_sim_bowl(scene, near(top, -0.36, 0.18, 0, random), random);
    dc_sim_cup(scene, near(top, -0.42, -0.17, M_PI, random), random);
    dc_sim_bottle(scene, near(top, -0.04, 0.08, 0, random), random);
    DcSimProp *const extras[] = {dc_sim_bowl, dc_sim_cup, dc_sim_bottle, dc_sim_small_plant, dc_sim_books};
    static const double spots[][2] = {{0.14, -0.22}, {0.27, 0.2}, {0.47, -0.1}};
    size_t first = dc_random_below(random, G_N_ELEMENTS(extras));
    for (size_t i = 0; i < G_N_ELEMENTS(spots); i++)
        extras[(first + i) % G_N_ELEMENTS(extras)](scene, near(top, spots[i][0], spots[i][1], 0, random),
                                                   random);
    dc_sim_window(scene, by_wall(WINDOW_WALL, -0.7, 0, 1.5), random);
    dc_sim_plant(scene, by_wall(WINDOW_WALL, 0.75, 0.42, 0), random);
    return top;
}

DcSimRoom *dc_sim_room_new(uint64_t seed)
{
    DcRandom random = dc_random_stream(seed, 0);
    DcSimRoom *room = g_new0(DcSimRoom, 1);
    room->scene = dc_sim_scene_new();
    add_shell(room->scene, &random);
    room->desk = add_workplace(room->scene, &random);
    room->table = add_dining_corner(room->scene, &random);
    dc_sim_sofa(room->scene, by_wall(SOFA_WALL, 0.75, 0.44, 0), &random);
    dc_sim_picture(room->scene, by_wall(SOFA_WALL, 0.35, 0, 1.5), &random);
    dc_sim_picture(room->scene, by_wall(SOFA_WALL, 1.15, 0, 1.5), &random);
    dc_sim_picture(room->scene, by_wall(WINDOW_WALL, 1.3, 0, 1.55), &random);
    dc_sim_picture(room->scene, by_wall(DOOR_WALL, 1.1, 0, 1.5), &random);
    dc_sim_door(room->scene, by_wall(DOOR_WALL, -0.6, 0, 0), &random);
    return room;
}

void dc_sim_room_free(DcSimRoom *room)
{
    if (!room)
        return;
    dc_sim_scene_free(room->scene);
    g_free(room);
}

DcPose dc_sim_room_view(const DcSimRoom *room, int view, DcRandom *random)
{
    static const struct {
        double distance, height, least_angle, most_angle, aim_x, aim_z;
    } views[] = {
        {1.3, 0.64, -0.3, 0.15, 0, 0.1},
        {1.85, 0.75, -0.35, 0.55, 0, -0.02},
        {2.1, 0.72, -0.45, -0.1, 0.38, -0.1},
    };
    view %= (int)G_N_ELEMENTS(views);
    const DcPose *subject = view == 1 ? &room->table : &room->desk;
    double angle = dc_random_uniform(random, views[view].least_angle, views[view].most_angle);
    double distance = views[view].distance * dc_random_uniform(random, 0.95, 1.08);
    DcVec3 eye = {distance * sin(angle), -distance * cos(angle), views[view].height};
    DcVec3 aim = {views[view].aim_x + dc_random_uniform(random, -0.06, 0.06), 0, views[view].aim_z};
    return dc_sim_look_at(dc_pose_apply(*subject, eye), dc_pose_apply(*subject, aim));
}
