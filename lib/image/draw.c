/* Pictures for people to look at. */
#include "lib/image/image.h"

void dc_image_draw_box(DcImage *image, DcBox box, uint32_t rgb, int thickness)
{
    DcRect rect = dc_rect_of_box(box, image->width, image->height);
    const uint8_t color[] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    for (int y = 0; y < rect.height; y++) {
        uint8_t *row = image->pixels + ((size_t)(rect.y + y) * image->width + rect.x) * 3;
        for (int x = 0; x < rect.width; x++)
            if (MIN(y, rect.height - 1 - y) < thickness || MIN(x, rect.width - 1 - x) < thickness)
                memcpy(row + (size_t)x * 3, color, 3);
    }
}

/* Lightness falls steadily from near to far, so it reads without colour vision too. */
static void fill_palette(uint8_t palette[256][3])
{
    static const uint8_t stops[][3] = {
        {255, 243, 140}, {252, 166, 54}, {225, 87, 89}, {142, 46, 150}, {40, 44, 140}};
    const int spans = G_N_ELEMENTS(stops) - 1;
    for (int level = 0; level < 256; level++) {
        int span = level * spans / 256, along = level * spans % 256;
        for (int c = 0; c < 3; c++)
            palette[level][c] = (uint8_t)((stops[span][c] * (256 - along) + stops[span + 1][c] * along) >> 8);
    }
}

DcImage *dc_depth_false_color(const DcDepth *depth)
{
    size_t count = (size_t)depth->width * depth->height;
    int near = UINT16_MAX, far = 1;
    for (size_t i = 0; i < count; i++) {
        if (dc_depth_is_reading(depth->mm[i])) {
            near = MIN(near, depth->mm[i]);
            far = MAX(far, depth->mm[i]);
        }
    }
    uint8_t palette[256][3];
    fill_palette(palette);
    float scale = 255.0f / (float)MAX(far - near, 1);
    DcImage *image = dc_image_new(depth->width, depth->height, 3);
    for (size_t i = 0; i < count; i++)
        if (dc_depth_is_reading(depth->mm[i]))
            memcpy(image->pixels + 3 * i, palette[(int)((float)(depth->mm[i] - near) * scale)], 3);
    return image;
}
