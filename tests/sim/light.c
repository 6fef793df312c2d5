#include "tests/sim/light.h"

#include "tests/sim/raster.h"

enum { MAP_SIDE = 768 };

/* Depths are kept in millimetres from a plane this far behind the world's origin. */
static const double LAMP_DISTANCE = 30;

struct DcSimShadowMap {
    DcSimView view;
    uint16_t *mm;
};

struct DcSimShadows {
    int samples;
    DcSimShadowMap maps[DC_SIM_MAX_SAMPLES * DC_SIM_LAMPS_PER_SAMPLE];
};

/* Lamp 0 is the warm key light; the others spiral over the dome by the golden angle. */
static DcVec3 toward_lamp(int sample, int lamp)
{
    if (lamp == 0)
        return dc_vec3_unit(dc_sim_vec(-0.62 + 0.05 * (sample & 1), -0.45 + 0.05 * (sample >> 1), 0.72));
    int turn = (lamp - 1) * DC_SIM_MAX_SAMPLES + sample;
    double height = 0.16 + 0.82 * turn / ((DC_SIM_LAMPS_PER_SAMPLE - 1) * DC_SIM_MAX_SAMPLES);
    double angle = 2.39996 * (lamp + sample * (DC_SIM_LAMPS_PER_SAMPLE - 1));
    double reach = sqrt(1 - height * height);
    return dc_sim_vec(reach * cos(angle), reach * sin(angle), height);
}

static bool casts_shadow(const DcSimScene *scene, const DcSimPart *part)
{
    return !dc_sim_object(scene, part->object)->lets_light_in && part->material.transparency < 0.5;
}

/* Parallel rays from the lamp that just cover all that casts a shadow. */
static DcSimView lamp_view(const DcSimScene *scene, DcVec3 toward)
{
    DcPose lamp = dc_sim_look_at(dc_vec3_scale(toward, LAMP_DISTANCE), dc_sim_vec(0, 0, 0));
    DcVec3 low = {-0.1, -0.1, 0}, high = {0.1, 0.1, 0};
    for (guint i = 0; i < scene->parts->len; i++) {
        const DcSimPart *part = &g_array_index(scene->parts, DcSimPart, i);
        DcPose pose = dc_sim_part_pose(scene, part);
        for (int corner = 0; corner < 8 && casts_shadow(scene, part); corner++) {
            DcVec3 at = dc_sim_part_corner(part, &pose, &lamp, corner);
            low = dc_sim_vec(MIN(low.x, at.x), MIN(low.y, at.y), 0);
            high = dc_sim_vec(MAX(high.x, at.x), MAX(high.y, at.y), 0);
        }
    }
    double density = (MAP_SIDE - 1) / MAX(high.x - low.x, high.y - low.y);
    return (DcSimView){
        lamp, {density, density, -low.x * density, -low.y * density}, MAP_SIDE, MAP_SIDE, true};
}

DcSimShadows *dc_sim_shadows_new(const DcSimScene *scene, int samples)
{
    const size_t texels = (size_t)MAP_SIDE * MAP_SIDE;
    DcSimShadows *shadows = g_new0(DcSimShadows, 1);
    shadows->samples = CLAMP(samples, 1, DC_SIM_MAX_SAMPLES);
    g_autofree float *depth = g_new(float, texels);
    for (int i = 0; i < shadows->samples * DC_SIM_LAMPS_PER_SAMPLE; i++) {
        DcSimShadowMap *map = &shadows->maps[i];
        map->view = lamp_view(scene, toward_lamp(i / DC_SIM_LAMPS_PER_SAMPLE, i % DC_SIM_LAMPS_PER_SAMPLE));
        for (size_t texel = 0; texel < texels; texel++)
            depth[texel] = UINT16_MAX / 1000.0F;
        for (guint part = 0; part < scene->parts->len; part++)
            if (casts_shadow(scene, &g_array_index(scene->parts, DcSimPart, part)))
                dc_sim_raster_part(scene, part, &map->view, &(DcSimLayer){.depth = depth});
        map->mm = g_new(uint16_t, texels);
        for (size_t texel = 0; texel < texels; texel++)
            map->mm[texel] = (uint16_t)(depth[texel] * 1000);
    }
    return shadows;
}

void dc_sim_shadows_free(DcSimShadows *shadows)
{
    for (size_t i = 0; shadows && i < G_N_ELEMENTS(shadows->maps); i++)
        g_free(shadows->maps[i].mm);
    g_free(shadows);
}

DcSimLamps dc_sim_lamps(const DcSimScene *scene, int sample)
{
    DcSimLamps lamps = {0};
    if (scene->shadows) {
        sample %= scene->shadows->samples;
        lamps.maps = &scene->shadows->maps[(size_t)sample * DC_SIM_LAMPS_PER_SAMPLE];
    }
    for (int lamp = 0; lamp < DC_SIM_LAMPS_PER_SAMPLE; lamp++)
        lamps.toward[lamp] = toward_lamp(sample, lamp);
    return lamps;
}

static bool is_lit(const DcSimShadowMap *map, DcVec3 point)
{
    DcVec3 at = dc_sim_to_local(&map->view.pose, point);
    double u = at.x * map->view.intrinsics.fx + map->view.intrinsics.cx + 0.5;
    double v = at.y * map->view.intrinsics.fy + map->view.intrinsics.cy + 0.5;
    if (u < 0 || v < 0 || u >= MAP_SIDE || v >= MAP_SIDE)
        return true;
    return at.z * 1000 < map->mm[(int)v * MAP_SIDE + (int)u] + 3;
}

/* A point a texel above the surface and up to a texel aside, so that no surface shadows itself. */
static DcVec3 shadow_probe(const DcSimShadowMap *map, const DcSimSurface *surface, uint64_t dither)
{
    DcVec3 aside = {(double)(dither & 255) / 128 - 1, (double)(dither >> 8 & 255) / 128 - 1,
                    (double)(dither >> 16 & 255) / 128 - 1};
    aside = dc_sim_step(aside, 1.1 - dc_vec3_dot(aside, surface->normal), surface->normal);
    return dc_sim_step(surface->at, 1 / map->view.intrinsics.fx, aside);
}

static double highlight(const DcSimSurface *surface, DcVec3 toward)
{
    double facing = dc_vec3_dot(surface->normal, dc_vec3_unit(dc_sim_step(surface->toward_eye, 1, toward)));
    for (int i = 0; i < 6; i++)
        facing *= facing;
    return facing;
}

DcVec3 dc_sim_shade(const DcSimLamps *lamps, const DcSimSurface *surface, uint64_t dither)
{
    DcVec3 probe = lamps->maps ? shadow_probe(lamps->maps, surface, dither) : surface->at;
    double key = 0, dome = 0;
    for (int lamp = 0; lamp < DC_SIM_LAMPS_PER_SAMPLE; lamp++) {
        double facing = dc_vec3_dot(surface->normal, lamps->toward[lamp]);
        if (facing > 0 && (!lamps->maps || is_lit(&lamps->maps[lamp], probe)))
            *(lamp == 0 ? &key : &dome) += facing;
    }
    /* Light from the floor reaches what faces sideways or down. */
    double bounce = 0.38 - 0.13 * surface->normal.z;
    DcVec3 light = dc_vec3_scale(dc_sim_vec(1, 0.95, 0.9), bounce);
    light = dc_sim_step(light, 0.5 * key, dc_sim_vec(1, 0.93, 0.8));
    light = dc_sim_step(light, dome * (0.19 - 0.06 * surface->normal.z), dc_sim_vec(0.94, 0.98, 1.05));
    light = dc_sim_mix(light, dc_sim_vec(1, 1, 1), surface->material->glow);
    DcVec3 color = {surface->color.x * light.x, surface->color.y * light.y, surface->color.z * light.z};
    if (surface->material->gloss == 0)
        return color;
    double rim = 1 - dc_vec3_dot(surface->normal, surface->toward_eye);
    double shine = (key > 0 ? 0.5 * highlight(surface, lamps->toward[0]) : 0) + 0.04 * dome * rim * rim * rim;
    return dc_sim_step(color, surface->material->gloss * shine, dc_sim_vec(1, 1, 1));
}
