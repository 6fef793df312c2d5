#include "dataset-tools/video/reduce_kernels.h"
#include "dataset-tools/video/track/residuals.h"

#include <vl/imopv.h>

enum { WIDTH = 67, HEIGHT = 49, PIXELS = WIDTH * HEIGHT };
static const DcSensor sensor = {WIDTH,           HEIGHT, 60, 61, 33, 24, true, {0.01f, -0.02f, 0.005f},
                                {0.003f, 0.004f}};

/* A rough slope with holes of both kinds and a step. */
static DcDepth *random_depth(void)
{
    DcDepth *depth = dc_depth_new(WIDTH, HEIGHT);
    for (int i = 0; i < PIXELS; i++) {
        int chance = g_test_rand_int_range(0, 20), mm = (i % WIDTH > 40 ? 2500 : 900) + i / WIDTH + chance;
        depth->mm[i] = chance == 0 ? 0 : chance == 1 ? UINT16_MAX : (uint16_t)mm;
    }
    return depth;
}

static DcImage *random_color(void)
{
    DcImage *color = dc_image_new(WIDTH, HEIGHT, 3);
    for (int i = 0; i < 3 * PIXELS; i++)
        color->pixels[i] = (uint8_t)g_test_rand_int();
    return color;
}

typedef struct {
    float depth[PIXELS], grey[PIXELS], blurred[PIXELS];
    DcOrientedPoint points[PIXELS];
} Reduced;

static Reduced *reduce_with(DcIsa isa, const DcDepth *depth, const DcImage *color, int factor)
{
    const DcReduceKernels *kernels = DC_ISA_PICK(dc_reduce_kernels, isa);
    DcSensor small = dc_sensor_reduced(&sensor, factor);
    Reduced *reduced = g_new0(Reduced, 1);
    kernels->depth(depth, &sensor, factor, reduced->depth);
    kernels->color(color, factor, reduced->grey);
    kernels->points(reduced->depth, &small, factor, reduced->points);
    kernels->blur(reduced->grey, small.width, small.height, 1.3, reduced->blurred);
    return reduced;
}

static void test_reducing_is_alike(void)
{
    g_autoptr(DcDepth) depth = random_depth();
    g_autoptr(DcImage) color = random_color();
    for (int factor = 1; factor <= 4; factor++) {
        g_autofree Reduced *scalar = reduce_with(DC_ISA_SCALAR, depth, color, factor);
        for (DcIsa isa = DC_ISA_BASE; isa <= dc_isa_best(); isa++) {
            g_autofree Reduced *vector = reduce_with(isa, depth, color, factor);
            g_assert_cmpmem(vector, sizeof *vector, scalar, sizeof *scalar);
        }
    }
}

static void test_points_follow_the_sensor(void)
{
    g_autoptr(DcDepth) depth = random_depth();
    g_autofree float *metres = dc_depth_reduce(depth, &sensor, 1);
    g_autofree DcOrientedPoint *points = dc_points_of_depth(metres, &sensor, 2);
    for (int y = 0, i = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, i++) {
            float z = dc_depth_is_reading(depth->mm[i]) ? 0.001f * (float)depth->mm[i] : 0;
            DcPoint wanted = dc_sensor_point(&sensor, (float)x, (float)y, z);
            g_assert_cmpfloat(dc_point_distance_squared(points[i].point, wanted), <, 1e-10);
            g_assert_cmpfloat(dc_point_dot(points[i].normal, wanted), <=, 0);
        }
    }
}

static void test_blur_is_vlfeats(void)
{
    g_autoptr(DcImage) color = random_color();
    g_autofree float *grey = dc_color_reduce(color, 1);
    float ours[PIXELS], theirs[PIXELS];
    dc_grey_blur(grey, WIDTH, HEIGHT, 2, ours);
    vl_imsmooth_f(theirs, WIDTH, grey, WIDTH, HEIGHT, WIDTH, 2, 2);
    for (int i = 0; i < PIXELS; i++)
        g_assert_cmpfloat_with_epsilon(ours[i], theirs[i], 0.3);
}

static void test_residuals_are_alike(void)
{
    g_autoptr(DcDepth) depth = random_depth();
    g_autoptr(DcImage) color = random_color();
    g_autoptr(DcSketch) sketch = dc_sketch_new(color, depth, &sensor);
    g_autoptr(DcView) view = dc_view_new(sketch);
    DcPose pose = dc_pose_nudge(DC_POSE_IDENTITY, (double[]){0.01, 0.02, 0, 0.01, 0, 0.005});
    DcPass pass = {view->levels, view->levels, dc_motion_of(pose), {1.1f, 3}, 0.006f};
    DcResidualSums sums[DC_ISA_AVX2 + 1] = {0};
    DcResiduals residuals;
    for (DcIsa isa = DC_ISA_SCALAR; isa <= dc_isa_best(); isa++) {
        for (int run = 0; run * DC_SAMPLE_RUN < pass.source->samples; run++)
            (*DC_ISA_PICK(dc_sum_residuals, isa))(&pass, &pass.source->runs[run], &residuals, &sums[isa]);
        g_assert_cmpfloat(sums[isa].pairs[DC_SUM_PAIRED], >, pass.source->samples / 2.0);
        g_assert_cmpmem(&sums[isa], sizeof sums[0], &sums[0], sizeof sums[0]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/video-kernels/reducing", test_reducing_is_alike);
    g_test_add_func("/video-kernels/points", test_points_follow_the_sensor);
    g_test_add_func("/video-kernels/blur", test_blur_is_vlfeats);
    g_test_add_func("/video-kernels/residuals", test_residuals_are_alike);
    return g_test_run();
}
