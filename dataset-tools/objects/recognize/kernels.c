#include "dataset-tools/objects/recognize/kernels.h"

#include <math.h>

static float dot(const float *a, const float *b, size_t length)
{
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (double)a[i] * b[i];
    return (float)sum;
}

static void add_scaled(float *y, const float *x, float factor, size_t length)
{
    for (size_t i = 0; i < length; i++)
        y[i] += factor * x[i];
}

static void tile(const float *const *a, const float *const *b, size_t length, float *products)
{
    for (int i = 0; i < DC_TILE_ROWS * DC_TILE_COLUMNS; i++)
        products[i] = dot(a[i / DC_TILE_COLUMNS], b[i % DC_TILE_COLUMNS], length);
}

static void cosines_and_sines(const float *turns, size_t length, float *cosines, float *sines)
{
    for (size_t i = 0; i < length; i++)
        sincosf(2 * (float)M_PI * turns[i], &sines[i], &cosines[i]);
}

const DcRowKernels dc_row_kernels_scalar = {dot, add_scaled, tile, cosines_and_sines};
