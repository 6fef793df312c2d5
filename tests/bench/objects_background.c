/* Prints the CPU milliseconds that the background model takes for each whole frame named. */
#include "dataset-tools/objects/turntable/background.h"
#include "lib/image/codec.h"

#include <time.h>

int main(int argc, char **argv)
{
    g_autoptr(DcBackground) background = NULL;
    g_autofree uint8_t *learn = NULL, *moving = NULL;
    clock_t spent = 0;
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(DcImage) color = dc_image_load(argv[i], 3, &error);
        g_assert_no_error(error);
        size_t area = (size_t)color->width * color->height;
        if (!background) {
            background = dc_background_new((DcRect){0, 0, color->width, color->height}, dc_isa_best());
            learn = memset(g_malloc(area), 1, area);
            moving = g_malloc(area);
        }
        clock_t start = clock();
        dc_background_apply(background, color, learn, moving);
        spent += clock() - start;
    }
    printf("%f\n", 1000.0 * (double)spent / CLOCKS_PER_SEC / (argc - 1));
    return 0;
}
