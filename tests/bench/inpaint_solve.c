/* usage: inpaint_solve DEPTH.png OUT.png    Prints the CPU seconds of the fill, without I/O. */
#include "dataset-tools/inpaint/inpaint.h"
#include "lib/image/codec.h"

#include <time.h>

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 3);
    g_autoptr(GError) error = NULL;
    g_autoptr(DcDepth) depth = dc_depth_load(argv[1], &error);
    g_assert_no_error(error);
    clock_t start = clock();
    g_autoptr(DcDepth) filled = dc_inpaint(depth, DC_INPAINT_CURVATURE, &error);
    printf("%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    g_assert_no_error(error);
    return !dc_depth_save(filled, argv[2], DC_WRITE_DEFAULT, NULL);
}
