/* usage: detect_hog IMAGE    Prints the CPU seconds of one HOG with 8-pixel cells, from the decoded image. */
#include "dataset-tools/detect/hog.h"
#include "dataset-tools/detect/pyramid.h"
#include "lib/image/codec.h"

#include <time.h>

int main(int argc, char **argv)
{
    enum { REPEATS = 200 };
    g_autoptr(DcImage) image = argc == 2 ? dc_image_load(argv[1], 3, NULL) : NULL;
    if (!image)
        return 2;
    g_autoptr(DcPyramid) pyramid =
        dc_pyramid_new_blank(image->width, image->height, DC_FEATURE_BIT(DC_FEATURE_HOG), false, false);
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        g_autoptr(DcPlanes) planes = dc_planes_of_color(image);
        dc_hog(planes, DC_FEATURE_HOG, &(DcGrid){&pyramid->levels[DC_INTERVAL], 8}, 1);
    }
    printf("%g\n", (double)(clock() - start) / CLOCKS_PER_SEC / REPEATS);
    return 0;
}
