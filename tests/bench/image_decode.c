/* usage: image_decode FILE.png...    Our reader against libpng, in CPU milliseconds a file. */
#include "lib/image/codec.h"
#include "tests/support/png.h"

#include <time.h>

enum { ROUNDS = 20 };

static double milliseconds(GBytes *file)
{
    DcImageInfo info;
    g_assert_true(dc_image_probe(file, &info, NULL));
    clock_t start = clock();
    g_autoptr(DcDepth) depth = info.bits == 16 ? dc_depth_decode(file, NULL) : NULL;
    g_autoptr(DcImage) image = depth ? NULL : dc_image_decode(file, 3, NULL);
    g_assert_true(depth || image);
    return 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    printf("ours ms  libpng ms  ratio\n");
    for (int i = 1; i < argc; i++) {
        g_autoptr(GBytes) file = dc_file_read(argv[i], DC_IMAGE_MAX_FILE_BYTES, NULL);
        g_assert_nonnull(file);
        g_autoptr(GBytes) unusual = dc_test_png_unusual(file);
        double ours = 0, libpng = 0;
        for (int round = 0; round < ROUNDS; round++) {
            ours += milliseconds(file) / ROUNDS;
            libpng += milliseconds(unusual) / ROUNDS;
        }
        printf("%7.2f %10.2f %6.1f  %s\n", ours, libpng, libpng / ours, argv[i]);
    }
    return 0;
}
