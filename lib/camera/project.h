/* The inner loop of registration by lenses and pose. It has no branches, so that compilers vectorise it. */
#pragma once
#include "lib/core/isa.h"

#include <stdint.h>

/* The colour camera, with its centre in box coordinates. */
typedef struct {
    float tx, ty, tz; /* millimetres */
    float fx, fy, cx, cy;
    float k1, k2, p1, p2, k3;
    float max_r2; /* beyond this the distortion polynomial may fold points back into view */
} DcProjector;

enum { DC_PROJECT_RUN = 64 };

/* A run of depth pixels: their rays at unit depth, turned into the colour camera's frame. */
typedef struct {
    float x[DC_PROJECT_RUN], y[DC_PROJECT_RUN], z[DC_PROJECT_RUN];
} DcRays;

typedef struct {
    float u[DC_PROJECT_RUN], v[DC_PROJECT_RUN];
    int32_t mm[DC_PROJECT_RUN]; /* 0 if there is nothing to draw */
} DcProjected;

typedef void DcProjectRun(const DcProjector *projector, const DcRays *rays, const float *mm,
                          DcProjected *out);
DC_ISA_DECLARE(DcProjectRun, dc_project_run);

static inline void dc_project_run_loop(const DcProjector *projector, const DcRays *restrict rays,
                                       const float *restrict mm, DcProjected *restrict out)
{
    const DcProjector p = *projector;
    for (int i = 0; i < DC_PROJECT_RUN; i++) {
        float z = rays->z[i] * mm[i] + p.tz, inverse = 1 / z;
        float x = (rays->x[i] * mm[i] + p.tx) * inverse, y = (rays->y[i] * mm[i] + p.ty) * inverse;
        float r2 = x * x + y * y, xy = 2 * x * y;
        float radial = 1 + r2 * (p.k1 + r2 * (p.k2 + r2 * p.k3));
        out->u[i] = p.fx * (x * radial + p.p1 * xy + p.p2 * (r2 + 2 * x * x)) + p.cx;
        out->v[i] = p.fy * (y * radial + p.p2 * xy + p.p1 * (r2 + 2 * y * y)) + p.cy;
        int32_t is_seen = (mm[i] > 0) & (z >= 1) & (z < 65534) & (r2 < p.max_r2);
        out->mm[i] = (int32_t)(z + 0.5F) & -is_seen;
    }
}
