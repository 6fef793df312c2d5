/* Seeded random numbers (SplitMix64) that are the same on every machine and library version, and cheap
 * enough to seed once per work item. Not for secrets. Start with `DcRandom random = {seed}`. */
#pragma once
#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} DcRandom;

static inline uint64_t dc_random_next(DcRandom *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* An independent sequence for item `index` of a seeded job. */
static inline DcRandom dc_random_stream(uint64_t seed, uint64_t index)
{
    DcRandom random = {seed};
    random.state = dc_random_next(&random) ^ index;
    return (DcRandom){dc_random_next(&random)};
}

/* In [0, count). */
static inline uint64_t dc_random_below(DcRandom *random, uint64_t count)
{
    return dc_random_next(random) % count;
}

/* In [low, high). */
static inline double dc_random_uniform(DcRandom *random, double low, double high)
{
    return low + (high - low) * (double)(dc_random_next(random) >> 11) * 0x1p-53;
}

/* Mean 0, deviation 1. */
static inline double dc_random_normal(DcRandom *random)
{
    double radius = sqrt(-2 * log(1 - dc_random_uniform(random, 0, 1)));
    return radius * cos(dc_random_uniform(random, 0, 2 * M_PI));
}
