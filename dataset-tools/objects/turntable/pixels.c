#include "dataset-tools/objects/turntable/pixels.h"

static inline uint8_t nearer(uint8_t own, uint8_t neighbour)
{
    return MIN(own, MIN(neighbour, UINT8_MAX - 1) + 1);
}

/* `way` is 1 to go down and to the right, and -1 to come back. */
static void sweep(uint8_t *distances, int width, int height, int way)
{
    for (int i = 0; i < height; i++) {
        uint8_t *restrict row = distances + (size_t)(way > 0 ? i : height - 1 - i) * width;
        const uint8_t *before = i ? row - way * width : NULL;
        for (int x = 1; before && x < width - 1; x++)
            row[x] = nearer(row[x], MIN(before[x], MIN(before[x - 1], before[x + 1])));
        uint8_t last = UINT8_MAX;
        for (int k = 0, x = way > 0 ? 0 : width - 1; k < width; k++, x += way)
            last = row[x] = nearer(row[x], last);
    }
}

uint8_t *dc_flags_distance(const DcImage *flags, uint8_t bits, bool absent)
{
    size_t area = (size_t)flags->width * flags->height;
    uint8_t *distances = g_malloc(area);
    for (size_t i = 0; i < area; i++)
        distances[i] = !(flags->pixels[i] & bits) == absent ? 0 : UINT8_MAX;
    sweep(distances, flags->width, flags->height, 1);
    sweep(distances, flags->width, flags->height, -1);
    return distances;
}

int dc_flags_take_blob(DcImage *flags, int seed, uint8_t bits, int *members)
{
    int width = flags->width, area = width * flags->height, count = 1;
    members[0] = seed;
    flags->pixels[seed] &= ~bits;
    for (int i = 0; i < count; i++) {
        int at = members[i], x = at % width;
        const int around[] = {x > 0 ? at - 1 : -1, x + 1 < width ? at + 1 : -1, at - width, at + width};
        for (int k = 0; k < 4; k++) {
            if (around[k] >= 0 && around[k] < area && flags->pixels[around[k]] & bits) {
                flags->pixels[around[k]] &= ~bits;
                members[count++] = around[k];
            }
        }
    }
    return count;
}
