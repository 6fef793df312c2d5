/* Where a ray meets a part, in the part's own frame. Inline, because this is the renderer's inner loop. */
#pragma once
#include "tests/sim/scene.h"

/* How far `at` lies outside the box that a rounded box is grown from, axis by axis. */
static inline DcVec3 dc_sim_past_core(const DcSimPart *box, DcVec3 at)
{
    DcVec3 past = {fabs(at.x) - box->half.x + box->rounding, fabs(at.y) - box->half.y + box->rounding,
                   fabs(at.z) - box->half.z + box->rounding};
    return dc_sim_vec(MAX(past.x, 0), MAX(past.y, 0), MAX(past.z, 0));
}

static inline void dc_sim_clip_slab(double from, double along, double half, double *enter, double *leave)
{
    double inverse = 1 / along, middle = -from * inverse, reach = half * fabs(inverse);
    *enter = MAX(middle - reach, *enter);
    *leave = MIN(middle + reach, *leave);
}

static inline double dc_sim_meet_box(const DcSimPart *box, DcVec3 from, DcVec3 along)
{
    double enter = 0, leave = INFINITY;
    dc_sim_clip_slab(from.x, along.x + 1e-12, box->half.x, &enter, &leave);
    dc_sim_clip_slab(from.y, along.y + 1e-12, box->half.y, &enter, &leave);
    dc_sim_clip_slab(from.z, along.z + 1e-12, box->half.z, &enter, &leave);
    if (enter <= 0 || enter > leave)
        return INFINITY;
    if (box->rounding == 0)
        return enter;
    /* On a flat face the first step ends this; near an edge it walks up to the surface. */
    for (int step = 0; step < 24 && enter <= leave; step++) {
        double gap = dc_vec3_length(dc_sim_past_core(box, dc_sim_step(from, enter, along))) - box->rounding;
        if (gap < 2e-4)
            return enter;
        enter += gap / dc_vec3_length(along);
    }
    return INFINITY;
}

static inline double dc_sim_meet_ellipsoid(const DcSimPart *part, DcVec3 from, DcVec3 along)
{
    DcVec3 o = {from.x / part->half.x, from.y / part->half.y, from.z / part->half.z};
    DcVec3 d = {along.x / part->half.x, along.y / part->half.y, along.z / part->half.z};
    double a = dc_vec3_dot(d, d), b = dc_vec3_dot(o, d), square = b * b - a * (dc_vec3_dot(o, o) - 1);
    double t = square < 0 ? 0 : (-b - sqrt(square)) / a;
    return t > 0 ? t : INFINITY;
}

static inline double dc_sim_meet_cone(const DcSimPart *cone, DcVec3 from, DcVec3 along)
{
    double nearest = INFINITY;
    double slope = (cone->radius[1] - cone->radius[0]) / (2 * cone->half.z);
    double radius = (cone->radius[0] + cone->radius[1]) / 2 + slope * from.z, widening = slope * along.z;
    double a = along.x * along.x + along.y * along.y - widening * widening;
    double b = from.x * along.x + from.y * along.y - radius * widening;
    double square = b * b - a * (from.x * from.x + from.y * from.y - radius * radius);
    for (int side = -1; square >= 0 && side <= 1; side += 2) {
        double t = (-b + side * sqrt(square)) / a;
        if (t > 0 && t < nearest && fabs(from.z + t * along.z) <= cone->half.z)
            nearest = t;
    }
    if (cone->capped) {
        int end = along.z < 0;
        double t = ((end ? cone->half.z : -cone->half.z) - from.z) / along.z;
        DcVec3 at = dc_sim_step(from, t, along);
        if (t > 0 && t < nearest && at.x * at.x + at.y * at.y <= cone->radius[end] * cone->radius[end])
            nearest = t;
    }
    return nearest;
}

/* The least t > 0 at which from + t * along lies on the part, or infinity. */
static inline double dc_sim_meet(const DcSimPart *part, DcVec3 from, DcVec3 along)
{
    return part->shape == DC_SIM_BOX    ? dc_sim_meet_box(part, from, along)
           : part->shape == DC_SIM_CONE ? dc_sim_meet_cone(part, from, along)
                                        : dc_sim_meet_ellipsoid(part, from, along);
}

static inline DcVec3 dc_sim_box_normal(const DcSimPart *box, DcVec3 at)
{
    DcVec3 out = dc_sim_past_core(box, at);
    if (box->rounding == 0) {
        DcVec3 gap = {box->half.x - fabs(at.x), box->half.y - fabs(at.y), box->half.z - fabs(at.z)};
        double least = MIN(gap.x, MIN(gap.y, gap.z));
        out = dc_sim_vec(gap.x == least, gap.y == least, gap.z == least);
    }
    return dc_sim_vec(copysign(out.x, at.x), copysign(out.y, at.y), copysign(out.z, at.z));
}

/* The outward direction at a point on the part, of any length. */
static inline DcVec3 dc_sim_normal(const DcSimPart *part, DcVec3 at)
{
    DcVec3 half = part->half;
    if (part->shape == DC_SIM_BOX)
        return dc_sim_box_normal(part, at);
    if (part->shape == DC_SIM_ELLIPSOID)
        return dc_sim_vec(at.x / (half.x * half.x), at.y / (half.y * half.y), at.z / (half.z * half.z));
    if (part->capped && half.z - fabs(at.z) < 1e-5)
        return dc_sim_vec(0, 0, at.z);
    double lean = part->lean[0] + (part->lean[1] - part->lean[0]) * (0.5 + at.z / (2 * half.z));
    return dc_sim_vec(at.x, at.y, tan(lean) * sqrt(at.x * at.x + at.y * at.y) + 1e-12);
}
