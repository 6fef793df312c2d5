/* A histogram of chromaticity and one of brightness, since shading changes only the second, and each
 * channel's mean and deviation. */
#include "dataset-tools/objects/recognize/measure.h"

#include "lib/core/random.h"

enum { HUE_SIDE = 14, LEVELS = DC_HISTOGRAM_BINS - HUE_SIDE * HUE_SIDE };

/* `place` runs from 0 to 1, and is shared between two bins. */
static void spread(float *bins, int count, float place, float weight)
{
    float at = place * ((float)count - 1.001f), upper = at - (float)(int)at;
    bins[(int)at] += weight * (1 - upper);
    bins[(int)at + 1] += weight * upper;
}

static void count_pixel(const uint8_t *rgb, float *histogram)
{
    const float dark = 8; /* below this level, hue is noise */
    float red = (float)rgb[0] + dark, green = (float)rgb[1] + dark, blue = (float)rgb[2] + dark;
    float row = red / (red + green) * (HUE_SIDE - 1.001f), upper = row - (float)(int)row;
    float blueness = 2 * blue / (red + green + 2 * blue);
    spread(histogram + (int)row * HUE_SIDE, HUE_SIDE, blueness, 1 - upper);
    spread(histogram + ((int)row + 1) * HUE_SIDE, HUE_SIDE, blueness, upper);
    spread(histogram + HUE_SIDE * HUE_SIDE, LEVELS, (float)(rgb[0] + rgb[1] + rgb[2]) / 765, 1);
}

static void measure(const DcCrop *crop, const float gains[3], DcColors *colors)
{
    double count = 0, sums[3] = {0}, squares[3] = {0};
    for (int i = 0; i < crop->mask->width * crop->mask->height; i++) {
        if (!crop->mask->pixels[i])
            continue;
        uint8_t rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = (uint8_t)MIN(gains[c] * crop->color->pixels[3 * (size_t)i + c], 255);
        count_pixel(rgb, colors->histogram);
        count++;
        for (int c = 0; c < 3; c++) {
            sums[c] += rgb[c];
            squares[c] += rgb[c] * rgb[c];
        }
    }
    for (int i = 0; i < DC_HISTOGRAM_BINS; i++)
        colors->histogram[i] = (float)sqrt(colors->histogram[i] / count);
    for (int c = 0; c < 3; c++) {
        double mean = sums[c] / count;
        colors->moments[c] = (float)(mean / 255);
        colors->moments[3 + c] = (float)(sqrt(fabs(squares[c] / count - mean * mean)) / 255);
    }
}

/* Exposure and white balance drift between recordings, and a few videos cannot show a classifier by how much.
 */
void dc_measure_color(const DcCrop *crop, uint64_t seed, DcMeasures *measures)
{
    const double exposure_deviation = 0.25, balance_deviation = 0.06; /* of the logarithm */
    DcRandom random = dc_random_stream(1, seed);
    double exposure = exposure_deviation * dc_random_normal(&random);
    float gains[3];
    for (int c = 0; c < 3; c++)
        gains[c] = (float)exp(exposure + balance_deviation * dc_random_normal(&random));
    measure(crop, (const float[]){1, 1, 1}, &measures->colors);
    measure(crop, gains, &measures->relit);
}
