/* From true depth to what a structured-light sensor reads. */
#pragma once
#include "tests/sim/render.h"

/* `loss` is, for each pixel, the share of such surface that gives no reading. */
DcDepth *dc_sim_sense(const DcSimCamera *camera, const float *true_depth, const float *loss, uint64_t seed);

/* Roughly normal, with mean 0 and deviation 1, from 64 random bits. */
static inline double dc_sim_quick_normal(uint64_t bits)
{
    double sum = (double)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
    return (sum / 65535 - 2) * 1.732;
}
