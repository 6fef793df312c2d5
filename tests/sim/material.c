#include "tests/sim/material.h"

#include <glib.h>

DcVec3 dc_sim_linear(uint32_t rgb)
{
    DcVec3 c = dc_vec3_scale(dc_sim_vec(rgb >> 16, (rgb >> 8) & 255, rgb & 255), 1 / 255.0);
    return dc_sim_vec(c.x * c.x, c.y * c.y, c.z * c.z);
}

double dc_sim_cell_noise(int x, int y, uint32_t seed)
{
    uint32_t h = ((uint32_t)x * 0x9e3779b1U) ^ ((uint32_t)y * 0x85ebca77U) ^ (seed * 0xc2b2ae3dU);
    h = (h ^ (h >> 15)) * 0x2c1b3c6dU;
    h = (h ^ (h >> 12)) * 0x297a2d39U;
    return (h ^ (h >> 15)) * 0x1p-32;
}

/* floor(), without the library call that plain SSE2 needs. */
static int cell_of(double x)
{
    int cell = (int)x;
    return cell - (x < cell);
}

static double fraction(double x)
{
    return x - cell_of(x);
}

static double ease(double t)
{
    t = CLAMP(t, 0, 1);
    return t * t * (3 - 2 * t);
}

double dc_sim_noise(double x, double y, uint32_t seed)
{
    int i = cell_of(x), j = cell_of(y);
    double s = ease(x - i), t = ease(y - j);
    double top = (1 - s) * dc_sim_cell_noise(i, j, seed) + s * dc_sim_cell_noise(i + 1, j, seed);
    double bottom = (1 - s) * dc_sim_cell_noise(i, j + 1, seed) + s * dc_sim_cell_noise(i + 1, j + 1, seed);
    return (1 - t) * top + t * bottom;
}

static DcVec3 blend(const DcSimMaterial *material, double share_of_accent)
{
    return dc_sim_mix(dc_sim_linear(material->color), dc_sim_linear(material->accent), share_of_accent);
}

static double grain(double along, double across, uint32_t seed)
{
    double wave = dc_sim_noise(along * 2.5, across * 14, seed);
    return 0.5 * wave + 0.5 * dc_sim_noise(along * 5, across * 110 + wave * 5, seed + 1);
}

DcVec3 dc_sim_wood(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    double along = half.z > MAX(half.x, half.y) ? at.z : at.x;
    return blend(material, grain(along, at.x + at.y + at.z - along, material->seed));
}

DcVec3 dc_sim_planks(const DcSimMaterial *material, DcVec3 at, G_GNUC_UNUSED DcVec3 half)
{
    double across = at.y / 0.14;
    double along = at.x / 1.1 + dc_sim_cell_noise(cell_of(across), 0, material->seed);
    double tone = dc_sim_cell_noise(cell_of(along), cell_of(across), material->seed + 1);
    double joint = fraction(across) < 0.025 || fraction(along) < 0.004 ? 0.6 : 1;
    return dc_vec3_scale(blend(material, 0.5 * tone + 0.5 * grain(at.x + 9 * tone, at.y, 3)), joint);
}

DcVec3 dc_sim_rug(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    double edge = MIN(half.x - fabs(at.x), half.y - fabs(at.y));
    double diamond = fabs(fraction(at.x / 0.32) - 0.5) + fabs(fraction(at.y / 0.32) - 0.5);
    gboolean accent = edge < 0.16 ? edge > 0.07 && edge < 0.11 : fabs(diamond - 0.5) < 0.04 || diamond < 0.1;
    return dc_vec3_scale(blend(material, accent), 0.85 + 0.3 * dc_sim_noise(at.x * 70, at.y * 70, 5));
}

/* Darker towards the corners, where less light gets. */
DcVec3 dc_sim_wall(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    double open = (0.8 + 0.2 * ease((half.x - fabs(at.x)) / 0.8)) * (0.88 + 0.12 * ease(half.z - fabs(at.z)));
    double plaster = 0.98 + 0.04 * dc_sim_noise(at.x * 25, at.z * 25, material->seed);
    return dc_vec3_scale(dc_sim_linear(material->color), open * plaster);
}

static DcVec3 document(double x, double y, uint32_t seed)
{
    if (y < 0.1)
        return dc_sim_linear(0x39424e);
    int line = cell_of(y * 11);
    gboolean ink = line > 1 && line < 10 && fraction(y * 11) < 0.35 && x > 0.08 &&
                   x < 0.45 + 0.47 * dc_sim_cell_noise(line, 0, seed);
    return dc_sim_linear(ink ? 0x8793a3 : 0xf6f8fa);
}

DcVec3 dc_sim_screen(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    double u = 0.5 + at.x / (2 * half.x), v = 0.5 - at.z / (2 * half.z);
    if (v > 0.93)
        return dc_sim_linear(u < 0.3 && fraction(u * 22) > 0.5 && fabs(v - 0.965) < 0.02 ? 0xc8d2e0
                                                                                         : 0x1c222b);
    double x = (u - 0.06 - 0.38 * dc_sim_cell_noise(0, 0, material->seed)) / 0.5, y = (v - 0.12) / 0.66;
    if (x > 0 && x < 1 && y > 0 && y < 1)
        return document(x, y, material->seed);
    return blend(material, ease(0.6 * v + 0.5 * dc_sim_noise(u * 2, v * 2, material->seed)));
}

/* A grid of discs and quarter discs. */
DcVec3 dc_sim_painting(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    const uint32_t colors[] = {material->color, material->accent, 0xf1e7d3, 0xe3a93c, 0x27394b};
    double x = (at.x + half.x) / 0.13, y = (at.z + half.z) / 0.13;
    int choice = (int)(dc_sim_cell_noise(cell_of(x), cell_of(y), material->seed) * 100);
    int corner = choice / 20, ground = choice % 5, figure = (ground + 1 + choice / 5 % 4) % 5;
    double dx = fraction(x) - (corner == 4 ? 0.5 : corner & 1);
    double dy = fraction(y) - (corner == 4 ? 0.5 : corner >> 1);
    return dc_sim_linear(colors[dx * dx + dy * dy < (corner == 4 ? 0.16 : 1) ? figure : ground]);
}

DcVec3 dc_sim_landscape(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    double height = 0.5 + at.z / (2 * half.z);
    double leaves = dc_sim_noise(at.x * 22, at.z * 22, material->seed);
    if (height < 0.1 + 0.2 * dc_sim_noise(at.x * 4, 0, material->seed) + 0.04 * leaves)
        return dc_sim_mix(dc_sim_linear(0x6fa368), dc_sim_linear(0xa3c981), leaves);
    if (height < 0.28 + 0.16 * dc_sim_noise(at.x * 1.8, 7, material->seed))
        return dc_sim_linear(0xa9c9c0);
    DcVec3 sky = dc_sim_mix(dc_sim_linear(0xeef6fb), dc_sim_linear(0x9ccbf2), height);
    return dc_sim_mix(sky, dc_sim_vec(1, 1, 1),
                      ease(dc_sim_noise(at.x * 3, at.z * 8, material->seed) * 3 - 1.7));
}

DcVec3 dc_sim_fabric(const DcSimMaterial *material, DcVec3 at, G_GNUC_UNUSED DcVec3 half)
{
    double weave = dc_sim_noise((at.x + at.y) * 150, (at.z + at.y * 0.7 - at.x * 0.3) * 150, material->seed);
    return dc_vec3_scale(dc_sim_linear(material->color), 0.88 + 0.24 * weave);
}

DcVec3 dc_sim_blotches(const DcSimMaterial *material, DcVec3 at, G_GNUC_UNUSED DcVec3 half)
{
    double noise = dc_sim_noise((at.x + at.y * 0.6) * 35, (at.z + at.y * 0.8) * 35, material->seed);
    return blend(material, ease(noise * 10 - 4.5));
}

DcVec3 dc_sim_band(const DcSimMaterial *material, DcVec3 at, DcVec3 half)
{
    return blend(material, fabs(at.z) < half.z / 2);
}
