/* `correlate` of kernels.h for AVX-512 VNNI, to the same bits. It has a loop of its own because a register
 * holds two rows of a tile, y and y + HALF. */
#include "dataset-tools/detect/kernels/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define VNNI __attribute__((target("avx512f,avx512dq,avx512vnni")))

/* Successive taps add to different SETS of sums, or each product would wait for the one before. */
enum { HALF = DC_TILE / 2, SETS = 3, MOST_TAPS = 6 };

/* Applies `taps` rows of the filter. */
VNNI static inline __attribute__((always_inline)) void add_band(__m512i sums[SETS][HALF],
                                                                const uint8_t *cells,
                                                                const DcFootprint *footprint,
                                                                const int8_t *weights, int taps)
{
    ptrdiff_t row_bytes = DC_GROUP * footprint->stride;
    for (int x = 0; x < footprint->width; x++, cells += DC_GROUP, weights += DC_GROUP * footprint->height) {
#pragma GCC unroll 16
        for (int y = 0; y < HALF + taps - 1; y++) {
            __m256i upper = _mm256_loadu_si256((const __m256i_u *)(cells + y * row_bytes));
            __m256i lower = _mm256_loadu_si256((const __m256i_u *)(cells + (y + HALF) * row_bytes));
            __m512i rows = _mm512_inserti64x4(_mm512_castsi256_si512(upper), lower, 1);
#pragma GCC unroll 8
            for (int tap = 0; tap < taps; tap++) {
                if (y - tap < 0 || y - tap >= HALF)
                    continue;
                int32_t four;
                memcpy(&four, weights + DC_GROUP * tap, sizeof four);
                __m512i sum = _mm512_dpbusd_epi32(sums[tap % SETS][y - tap], rows, _mm512_set1_epi32(four));
                __asm__("" : "+v"(sum)); /* keeps the sums in their registers */
                sums[tap % SETS][y - tap] = sum;
            }
        }
    }
}

VNNI static void correlate(const uint8_t *cells, const DcFootprint *footprint, const int8_t *weights,
                           const float *scales, float out[DC_TILE * DC_TILE])
{
    __m512 totals[HALF] = {0};
    int height = footprint->height;
    for (int group = 0; group < footprint->groups; group++, weights += DC_GROUP * footprint->width * height) {
        dc_footprint_fetch_after(footprint, cells, group);
        __m512i sums[SETS][HALF] = {0};
        for (int y = 0; y < height; y += MOST_TAPS) {
            const uint8_t *band = cells + footprint->starts[group] + DC_GROUP * footprint->stride * y;
            /* Each height of band gets code of its own. */
#pragma GCC unroll 8
            for (int taps = 1; taps <= MOST_TAPS; taps++)
                if (taps == MIN(height - y, MOST_TAPS))
                    add_band(sums, band, footprint, weights + DC_GROUP * y, taps);
        }
#pragma GCC unroll 4
        for (int row = 0; row < HALF; row++) {
            __m512i sum = _mm512_add_epi32(sums[0][row], _mm512_add_epi32(sums[1][row], sums[2][row]));
            totals[row] += _mm512_cvtepi32_ps(sum) * scales[group];
        }
    }
#pragma GCC unroll 4
    for (int row = 0; row < HALF; row++) {
        _mm256_storeu_ps(out + row * DC_TILE, _mm512_castps512_ps256(totals[row]));
        _mm256_storeu_ps(out + (row + HALF) * DC_TILE, _mm512_extractf32x8_ps(totals[row], 1));
    }
}
#endif

DcCorrelate *dc_detect_correlate(void)
{
#ifdef __x86_64__
    if (dc_isa_has_vnni())
        return correlate;
#endif
    return dc_detect_kernels()->correlate;
}
