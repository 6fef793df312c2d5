#include "tests/sim/scene.h"

#include "tests/sim/light.h"

DcSimScene *dc_sim_scene_new(void)
{
    DcSimScene *scene = g_new0(DcSimScene, 1);
    scene->objects = g_array_new(FALSE, FALSE, sizeof(DcSimObject));
    scene->parts = g_array_new(FALSE, FALSE, sizeof(DcSimPart));
    dc_sim_begin(scene, NULL, dc_sim_place(0, 0, 0, 0));
    return scene;
}

void dc_sim_scene_free(DcSimScene *scene)
{
    if (!scene)
        return;
    g_array_unref(scene->objects);
    g_array_unref(scene->parts);
    dc_sim_shadows_free(scene->shadows);
    g_free(scene);
}

int dc_sim_begin(DcSimScene *scene, const char *class_name, DcPose pose)
{
    g_assert(scene->objects->len <= UINT16_MAX);
    DcSimObject object = {.class_name = g_intern_string(class_name), .pose = pose};
    g_array_append_val(scene->objects, object);
    scene->frame = dc_sim_place(0, 0, 0, 0);
    return (int)scene->objects->len - 1;
}

static void add_part(DcSimScene *scene, const DcSimMaterial *material, DcPose pose, DcSimPart part)
{
    part.object = (int)scene->objects->len - 1;
    part.pose = dc_pose_compose(scene->frame, pose);
    part.material = *material;
    g_array_append_val(scene->parts, part);
}

void dc_sim_add_box(DcSimScene *scene, const DcSimMaterial *material, DcVec3 centre, DcVec3 size,
                    double rounding)
{
    double most = MIN(size.x, MIN(size.y, size.z)) / 2;
    add_part(scene, material, dc_sim_place(centre.x, centre.y, centre.z, 0),
             (DcSimPart){DC_SIM_BOX, .half = dc_vec3_scale(size, 0.5), .rounding = MIN(rounding, most)});
}

void dc_sim_add_ellipsoid(DcSimScene *scene, const DcSimMaterial *material, DcVec3 centre, DcVec3 size)
{
    add_part(scene, material, dc_sim_place(centre.x, centre.y, centre.z, 0),
             (DcSimPart){DC_SIM_ELLIPSOID, .half = dc_vec3_scale(size, 0.5)});
}

static DcSimPart cone(double bottom, double top, double height)
{
    double widest = MAX(bottom, top), lean = atan2(bottom - top, height);
    return (DcSimPart){DC_SIM_CONE, .half = {widest, widest, height / 2}, .radius = {bottom, top},
                       .lean = {lean, lean}};
}

void dc_sim_add_rod(DcSimScene *scene, const DcSimMaterial *material, DcVec3 from, DcVec3 to,
                    double from_radius, double to_radius)
{
    DcSimPart part = cone(from_radius, to_radius, dc_vec3_length(dc_vec3_sub(to, from)));
    part.capped = true;
    add_part(scene, material, dc_sim_look_at(dc_sim_mix(from, to, 0.5), to), part);
}

static double lean_between(DcSimRing low, DcSimRing high)
{
    return atan2(low.radius - high.radius, high.z - low.z);
}

void dc_sim_add_lathe(DcSimScene *scene, const DcSimMaterial *material, const DcSimRing *rings, int count)
{
    for (int i = 0; i + 1 < count; i++) {
        DcSimPart part = cone(rings[i].radius, rings[i + 1].radius, rings[i + 1].z - rings[i].z);
        part.lean[0] = lean_between(rings[MAX(i - 1, 0)], rings[i + 1]);
        part.lean[1] = lean_between(rings[i], rings[MIN(i + 2, count - 1)]);
        add_part(scene, material, dc_sim_place(0, 0, (rings[i].z + rings[i + 1].z) / 2, 0), part);
    }
}

void dc_sim_cast_shadows(DcSimScene *scene, int samples)
{
    dc_sim_shadows_free(scene->shadows);
    scene->shadows = dc_sim_shadows_new(scene, samples);
}
