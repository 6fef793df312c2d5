/* What surfaces look like, to the colour camera and to the depth sensor. */
#pragma once
#include "tests/sim/geometry.h"

#include <stdint.h>

typedef struct DcSimMaterial DcSimMaterial;

/* The linear colour at a point of a part, in the part's own frame; `half` is half the part's size. */
typedef DcVec3 DcSimPattern(const DcSimMaterial *material, DcVec3 at, DcVec3 half);

/* Zero suits every field: `(DcSimMaterial){.color = 0xcc3322}` is plain, matt and opaque. */
struct DcSimMaterial {
    uint32_t color, accent; /* 0xRRGGBB; patterns use the accent */
    DcSimPattern *pattern;
    uint32_t seed;       /* varies the pattern */
    double gloss;        /* 0 to 1 */
    double glow;         /* 1: gives its own light, like a screen */
    double transparency; /* 0 to 1: how much of the surface behind shows */
    double depth_loss;   /* 0 to 1: the share without a depth reading, in blotches; dark or clear things */
};

DcVec3 dc_sim_linear(uint32_t rgb);

/* Smooth noise in [0, 1), with features about 1 apart. */
double dc_sim_noise(double x, double y, uint32_t seed);
/* In [0, 1), independent for each cell. */
double dc_sim_cell_noise(int x, int y, uint32_t seed);

/* For parts that lie flat. */
DcSimPattern dc_sim_wood, dc_sim_planks, dc_sim_rug;
/* For upright panels that are thin along y. */
DcSimPattern dc_sim_wall, dc_sim_screen, dc_sim_painting, dc_sim_landscape;
/* For any shape. Blotches of colour and accent are a few centimetres wide; a band is half the height. */
DcSimPattern dc_sim_fabric, dc_sim_blotches, dc_sim_band;
