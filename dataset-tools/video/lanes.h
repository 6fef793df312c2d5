/* Floats in as many lanes as the instruction set of the including file has; one for a scalar twin. */
#pragma once
#include "dataset-tools/video/sensor.h"

#include <string.h>

#ifndef DC_VECTOR_BYTES
#define DC_VECTOR_BYTES 4
#endif
enum { LANES = DC_VECTOR_BYTES / 4 };

typedef float Floats __attribute__((vector_size(DC_VECTOR_BYTES)));
typedef int Ints __attribute__((vector_size(DC_VECTOR_BYTES))); /* as a mask, 0 or all ones */

typedef struct {
    Floats x, y, z;
} Points;

#define LANE_FUNCTION static inline __attribute__((always_inline))

LANE_FUNCTION Floats load(const float *from)
{
    Floats values;
    memcpy(&values, from, sizeof values);
    return values;
}

LANE_FUNCTION void store(float *to, Floats values)
{
    memcpy(to, &values, sizeof values);
}

LANE_FUNCTION Floats all(float value)
{
    return value - (Floats){0};
}

LANE_FUNCTION Floats only(Ints mask, Floats values)
{
    return (Floats)(mask & (Ints)values);
}

LANE_FUNCTION Floats either(Ints mask, Floats yes, Floats no)
{
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

LANE_FUNCTION Floats larger(Floats a, Floats b)
{
    return either(a > b, a, b);
}

LANE_FUNCTION Floats smaller(Floats a, Floats b)
{
    return either(a < b, a, b);
}

LANE_FUNCTION Floats magnitude(Floats values)
{
    return (Floats)((Ints)values & G_MAXINT32);
}

LANE_FUNCTION Floats root(Floats values)
{
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
}

LANE_FUNCTION Ints whole(Floats values)
{
    return __builtin_convertvector(values, Ints);
}

LANE_FUNCTION Points all_at(DcPoint p)
{
    return (Points){all(p.x), all(p.y), all(p.z)};
}

LANE_FUNCTION Floats dot(Points a, Points b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_FUNCTION Points cross(Points a, Points b)
{
    return (Points){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* a + factor b */
LANE_FUNCTION Points step(Points a, Floats factor, Points b)
{
    return (Points){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

LANE_FUNCTION Points minus(Points a, Points b)
{
    return (Points){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_FUNCTION Points turned(const DcMotion *motion, Points p)
{
    return (Points){dot(all_at(motion->rows[0]), p), dot(all_at(motion->rows[1]), p),
                    dot(all_at(motion->rows[2]), p)};
}

LANE_FUNCTION Points moved(const DcMotion *motion, Points p)
{
    return step(turned(motion, p), all(1), all_at(motion->shift));
}

/* dc_sensor_point in lanes. */
LANE_FUNCTION Points unproject(const DcSensor *sensor, Floats u, Floats v, Floats z)
{
    Floats x = (u - sensor->cx) / sensor->fx, y = (v - sensor->cy) / sensor->fy;
    if (!sensor->is_flawed)
        return (Points){x * z, y * z, z};
    Floats bend =
        sensor->bend[DC_BEND_TILT] * x + sensor->bend[DC_BEND_CURVE] * (x * x - DC_MEAN_RAY_SQUARED);
    z /= larger(1 + z * bend, all(0.5f));
    Points p = {x * z, y * z, z};
    return step(p, y, cross(all_at(sensor->sweep), p));
}

/* dc_sensor_project in lanes. Where the mask that it returns is 0, `u` and `v` mean nothing. */
LANE_FUNCTION Ints project(const DcSensor *sensor, Points p, Floats *u, Floats *v)
{
    Ints is_ahead = p.z > DC_NEAREST_DEPTH;
    if (sensor->is_flawed) {
        p = step(p, -smaller(larger(p.y / p.z, all(-1)), all(1)), cross(all_at(sensor->sweep), p));
        p.z = larger(p.z, all(DC_NEAREST_DEPTH));
    }
    Floats inverse = 1 / p.z;
    *u = sensor->fx * p.x * inverse + sensor->cx;
    *v = sensor->fy * p.y * inverse + sensor->cy;
    return is_ahead;
}

#if DC_VECTOR_BYTES == 4
LANE_FUNCTION void gather_four(const float *base, Ints offsets, Floats columns[4])
{
    memcpy(columns, base + offsets[0], 4 * sizeof(float));
}
#else
#if DC_VECTOR_BYTES == 32
#include <immintrin.h>
#define IN_FOURS(a, b, i, j, k, l) \
    __builtin_shufflevector(a, b, i, j, (k) + 8, (l) + 8, (i) + 4, (j) + 4, (k) + 12, (l) + 12)
#define FOURS_AT(base, offsets, i) _mm256_loadu2_m128((base) + (offsets)[(i) + 4], (base) + (offsets)[i])
#else
#define IN_FOURS(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, (k) + 4, (l) + 4)
#define FOURS_AT(base, offsets, i) load((base) + (offsets)[i])
#endif

/* Each lane reads four floats in a row. Transposing them is much faster than a gather for each. */
LANE_FUNCTION void gather_four(const float *base, Ints offsets, Floats columns[4])
{
    Floats a = FOURS_AT(base, offsets, 0), b = FOURS_AT(base, offsets, 1);
    Floats c = FOURS_AT(base, offsets, 2), d = FOURS_AT(base, offsets, 3);
    Floats ab_low = IN_FOURS(a, b, 0, 1, 0, 1), ab_high = IN_FOURS(a, b, 2, 3, 2, 3);
    Floats cd_low = IN_FOURS(c, d, 0, 1, 0, 1), cd_high = IN_FOURS(c, d, 2, 3, 2, 3);
    columns[0] = IN_FOURS(ab_low, cd_low, 0, 2, 0, 2);
    columns[1] = IN_FOURS(ab_low, cd_low, 1, 3, 1, 3);
    columns[2] = IN_FOURS(ab_high, cd_high, 0, 2, 0, 2);
    columns[3] = IN_FOURS(ab_high, cd_high, 1, 3, 1, 3);
}
#endif

/* Two triples of floats in a row, from the triple with the number `index` on. */
LANE_FUNCTION void gather_triples(const void *triples, Ints index, Points *first, Points *second)
{
    Floats front[4], back[4];
    gather_four(triples, 3 * index, front);
    gather_four((const float *)triples + 2, 3 * index, back);
    *first = (Points){front[0], front[1], front[2]};
    *second = (Points){back[1], back[2], back[3]};
}
