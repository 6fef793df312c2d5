#include "dataset-tools/objects/turntable/background.h"

#include "lib/core/workspace.h"

struct DcBackground {
    DcRect region;
    DcMixtureRow *row;
    DcWorkspace state;
};

DcBackground *dc_background_new(DcRect region, DcIsa isa)
{
    size_t runs = ((size_t)region.width + DC_MIXTURE_RUN - 1) / DC_MIXTURE_RUN * region.height;
    size_t bytes = runs * DC_MIXTURE_RUN * DC_MIXTURE_FLOATS * sizeof(float);
    DcBackground *background = g_new(DcBackground, 1);
    *background = (DcBackground){region, DC_ISA_PICK(dc_mixture_row, isa), {0}};
    memset(dc_workspace_reserve(&background->state, bytes), 0, bytes);
    return background;
}

void dc_background_free(DcBackground *background)
{
    if (background)
        dc_workspace_clear(&background->state);
    g_free(background);
}

void dc_background_apply(DcBackground *background, const DcImage *color, const uint8_t *learn,
                         uint8_t *moving)
{
    size_t width = background->region.width;
    float *state = background->state.memory;
    for (size_t y = 0; y < (size_t)background->region.height; y++) {
        const uint8_t *rgb =
            color->pixels + 3 * ((y + background->region.y) * color->width + background->region.x);
        for (size_t x = 0; x < width;
             x += DC_MIXTURE_RUN, state += (size_t)DC_MIXTURE_RUN * DC_MIXTURE_FLOATS)
            background->row(state, rgb + 3 * x, learn + y * width + x, MIN(width - x, DC_MIXTURE_RUN),
                            moving + y * width + x);
    }
}
