/* Daylight as a dome of distant lamps, each with a shadow map. Every sample of a pixel uses other lamps,
 * so more samples give softer shadows. */
#pragma once
#include "tests/sim/scene.h"

enum { DC_SIM_MAX_SAMPLES = 4, DC_SIM_LAMPS_PER_SAMPLE = 8 };

DcSimShadows *dc_sim_shadows_new(const DcSimScene *scene, int samples);
void dc_sim_shadows_free(DcSimShadows *shadows);

typedef struct DcSimShadowMap DcSimShadowMap;

typedef struct {
    DcVec3 toward[DC_SIM_LAMPS_PER_SAMPLE];
    const DcSimShadowMap *maps; /* one for each, or NULL */
} DcSimLamps;

DcSimLamps dc_sim_lamps(const DcSimScene *scene, int sample);

typedef struct {
    DcVec3 at, normal, toward_eye; /* in the world; the last two of unit length */
    DcVec3 color;                  /* linear */
    const DcSimMaterial *material;
} DcSimSurface;

/* The linear colour that the eye sees. `dither` differs from pixel to pixel and hides the maps' grain. */
DcVec3 dc_sim_shade(const DcSimLamps *lamps, const DcSimSurface *surface, uint64_t dither);
