#include "dataset-tools/objects/turntable/background.h"

struct DcBackground {
    DcRect region;
    size_t stride;
    DcMixtureRow *row;
    float *state, *inputs;
    int32_t *moving;
};

DcBackground *dc_background_new(DcRect region, DcIsa isa)
{
    size_t stride = ((size_t)region.width + DC_MIXTURE_UNIT - 1) / DC_MIXTURE_UNIT * DC_MIXTURE_UNIT;
    DcBackground *background = g_new(DcBackground, 1);
    *background =
        (DcBackground){region,
                       stride,
                       DC_ISA_PICK(dc_mixture_row, isa),
                       g_aligned_alloc0(stride * region.height, DC_MIXTURE_FLOATS * sizeof(float), 64),
                       g_new0(float, 4 * stride),
                       g_new(int32_t, stride)};
    return background;
}

void dc_background_free(DcBackground *background)
{
    if (!background)
        return;
    g_aligned_free(background->state);
    g_free(background->inputs);
    g_free(background->moving);
    g_free(background);
}

void dc_background_apply(DcBackground *background, const DcImage *color, const uint8_t *learn,
                         uint8_t *moving)
{
    size_t width = background->region.width, stride = background->stride;
    float *restrict inputs = background->inputs;
    const int32_t *restrict flags = background->moving;
    for (size_t y = 0; y < (size_t)background->region.height; y++) {
        const uint8_t *rgb =
            color->pixels + 3 * ((y + background->region.y) * color->width + background->region.x);
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < 3; c++)
                inputs[c * stride + x] = rgb[3 * x + c];
        for (size_t x = 0; x < width; x++)
            inputs[3 * stride + x] = learn[y * width + x];
        background->row(background->state + y * stride * DC_MIXTURE_FLOATS, inputs, stride,
                        background->moving);
        for (size_t x = 0; x < width; x++)
            moving[y * width + x] = (uint8_t)flags[x];
    }
}
