#include "lib/camera/import.h"
#include "lib/camera/redact.h"
#include "lib/camera/registration.h"
#include "lib/image/codec.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum { PIXELS = DC_KINECT_WIDTH * DC_KINECT_HEIGHT };

static bool import_real(DcCalibration *calibration, const char *name)
{
    g_autofree char *folder = dc_test_data("capture/calibration-files");
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autoptr(GError) error = NULL;
    if (path)
        dc_calibration_import((const char *[]){path, NULL}, calibration, &error);
    g_assert_no_error(error);
    return path != NULL;
}

static GBytes *read_lab(const char *name)
{
    g_autofree char *folder = dc_test_data("capture/dump-lab");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return dc_file_read(path, 1 << 22, NULL);
}

static DcDepth *lab_raw(void)
{
    g_autoptr(GBytes) file = read_lab("d-1513096835.219278-2320228015.pgm");
    DcDepth *raw = dc_depth_new(DC_KINECT_WIDTH, DC_KINECT_HEIGHT);
    size_t size, bytes = PIXELS * sizeof *raw->mm;
    const char *data = g_bytes_get_data(file, &size);
    memcpy(raw->mm, data + size - bytes, bytes);
    return raw;
}

static DcDepth *registered(const DcCalibration *calibration, const DcDepth *raw, DcIsa isa)
{
    g_autoptr(DcRegistration) registration = dc_registration_new_for(calibration, isa);
    return dc_registration_apply(registration, raw, NULL);
}

static void assert_same_depth(const DcDepth *a, const DcDepth *b)
{
    g_assert_cmpmem(a->mm, 2 * a->width * a->height, b->mm, 2 * b->width * b->height);
}

static void test_factory_matches_libfreenect(void)
{
    DcCalibration imported = dc_calibration_nominal(), calibration;
    if (!import_real(&imported, "device.json"))
        return;
    g_autofree char *path = dc_test_scratch("factory.json");
    g_assert_true(dc_calibration_save(&imported, path, 0, NULL) &&
                  dc_calibration_load(path, &calibration, NULL));
    g_assert_cmpint(calibration.color.origin, ==, DC_ORIGIN_NOMINAL);
    g_assert_cmpint(dc_calibration_origin(&calibration), ==, DC_ORIGIN_FACTORY);

    g_autoptr(GBytes) mm_table = read_lab("expected/raw_to_mm_shift.u16");
    g_autoptr(GBytes) parallax_table = read_lab("expected/depth_to_rgb_shift.i32");
    const uint16_t *mm = g_bytes_get_data(mm_table, NULL);
    const int32_t *parallax = g_bytes_get_data(parallax_table, NULL);
    DcCalibration approximate = calibration;
    approximate.disparity.origin = DC_ORIGIN_FITTED;
    for (int raw = 0; raw <= DC_KINECT_NO_READING; raw++) {
        g_assert_cmpint(dc_calibration_mm(&calibration, raw), ==, raw < 1055 ? mm[raw] : 0);
        g_assert_cmpint(ABS(dc_calibration_mm(&approximate, raw) - dc_calibration_mm(&calibration, raw)), <=,
                        1);
    }
    for (int z = 1; z < DC_KINECT_MAX_MM; z++)
        g_assert_cmpint(dc_factory_parallax(&calibration.factory, z), ==, parallax[z]);

    g_autoptr(GBytes) png = read_lab("expected/first-depth-registered.png");
    g_autoptr(DcDepth) expected = dc_depth_decode(png, NULL), raw = lab_raw();
    g_autoptr(DcDepth) depth = registered(&calibration, raw, dc_isa_best());
    assert_same_depth(depth, expected);
}

static DcCalibration random_calibration(void)
{
    DcCalibration calibration = dc_calibration_nominal();
    double angle = g_test_rand_double_range(-0.03, 0.03), c = cos(angle), s = sin(angle);
    calibration.pose =
        (DcCameraPose){DC_ORIGIN_FITTED, {c, 0, s, 0, 1, 0, -s, 0, c}, {-0.025, 0.002, -0.004}};
    for (DcLens *lens = &calibration.color; lens;
         lens = lens == &calibration.color ? &calibration.depth : NULL) {
        lens->origin = DC_ORIGIN_FITTED;
        lens->intrinsics.cy += g_test_rand_double_range(-20, 20);
        lens->distortion[0] = g_test_rand_double_range(-0.1, 0.1);
        lens->distortion[2] = g_test_rand_double_range(-0.005, 0.005);
        lens->distortion[3] = g_test_rand_double_range(-0.005, 0.005);
    }
    return calibration;
}

/* The value that the depth camera sees of the plane z = 1500 + 0.4 x, given in the colour camera's frame. */
static DcDepth *slanted_wall(const DcCalibration *calibration)
{
    const double *r = calibration->pose.rotation, *t = calibration->pose.translation;
    DcDepth *raw = dc_depth_new(calibration->depth.width, calibration->depth.height);
    for (int y = 0; y < raw->height; y++) {
        for (int x = 0; x < raw->width; x++) {
            double p[2];
            dc_lens_unproject(&calibration->depth, x, y, p);
            double ray_x = r[0] * p[0] + r[1] * p[1] + r[2], ray_z = r[6] * p[0] + r[7] * p[1] + r[8];
            raw->mm[y * raw->width + x] =
                (uint16_t)lround((1500 + 400 * t[0] - 1000 * t[2]) / (ray_z - 0.4 * ray_x));
        }
    }
    return raw;
}

static void test_wall_lands_where_colour_sees_it(void)
{
    static const int depth_widths[] = {640, 212};
    for (size_t i = 0; i < G_N_ELEMENTS(depth_widths); i++) {
        DcCalibration calibration = random_calibration();
        calibration.disparity.is_mm = true;
        g_assert_true(dc_lens_resize(&calibration.depth, depth_widths[i], depth_widths[i] * 3 / 4));
        g_autoptr(DcDepth) raw = slanted_wall(&calibration),
                           depth = registered(&calibration, raw, DC_ISA_SCALAR);
        for (int y = 100; y < 380; y++) {
            for (int x = 100; x < 540; x++) {
                double p[2];
                dc_lens_unproject(&calibration.color, x, y, p);
                g_assert_cmpfloat_with_epsilon(depth->mm[y * 640 + x], 1500 / (1 - 0.4 * p[0]),
                                               i ? 4.5 : 2.5);
            }
        }
        for (DcIsa isa = DC_ISA_BASE; isa <= dc_isa_best(); isa++) {
            g_autoptr(DcDepth) vectorised = registered(&calibration, raw, isa);
            assert_same_depth(vectorised, depth);
        }
    }
}

static void test_black_out_survives_a_better_calibration(void)
{
    DcCalibration factory = dc_calibration_nominal(), nominal = factory, other = factory;
    if (!import_real(&factory, "device.json") || !import_real(&other, "kinect_calibration.yml"))
        return;
    const DcCalibration *taken_and_later[][2] = {
        {&factory, &factory}, {&nominal, &factory}, {&other, &factory}};
    for (size_t i = 0; i < G_N_ELEMENTS(taken_and_later); i++) {
        double x = g_test_rand_double_range(150, 400), y = g_test_rand_double_range(150, 300);
        DcBox box = {x, y, x + 120, y + 120};
        g_autoptr(DcDepth) raw = lab_raw(), before = registered(taken_and_later[i][1], raw, dc_isa_best());
        dc_redact_raw(raw, taken_and_later[i][0], &box, 1);
        g_autoptr(DcDepth) after = registered(taken_and_later[i][1], raw, dc_isa_best());
        int erased = 0;
        for (int p = 0; p < PIXELS; p++) {
            int column = p % 640, row = p / 640;
            double outside = fmax(fmax(x - column, column - box.x_max), fmax(y - row, row - box.y_max));
            erased += outside <= 0 && before->mm[p];
            if (outside <= 0 || outside > 80)
                g_assert_cmpint(after->mm[p], ==, outside <= 0 ? 0 : before->mm[p]);
        }
        g_assert_cmpint(erased, >, 100);
    }
}

static void test_imports_real_files(void)
{
    DcCalibration rgbdemo = dc_calibration_nominal(), ros = rgbdemo, old_ros = rgbdemo, opencv = rgbdemo;
    if (!import_real(&rgbdemo, "kinect_calibration.yml"))
        return;
    g_assert_cmpfloat_with_epsilon(rgbdemo.color.intrinsics.cy, 268.7278, 1e-4);
    g_assert_cmpfloat_with_epsilon(rgbdemo.depth.distortion[4], -1.29665, 1e-5);
    g_assert_cmpfloat_with_epsilon(rgbdemo.pose.translation[0], -0.021071, 1e-6);
    g_assert_cmpfloat_with_epsilon(rgbdemo.pose.rotation[2], 0.0212015, 1e-7);
    g_assert_cmpint(rgbdemo.disparity.origin, ==, DC_ORIGIN_NOMINAL);

    import_real(&ros, "depth_B00364725109104B.yaml");
    import_real(&ros, "rgb_B00364725109104B.yaml");
    g_assert_cmpint(dc_calibration_origin(&ros), ==, DC_ORIGIN_NOMINAL);
    import_real(&ros, "device.json");
    g_assert_cmpint(dc_calibration_origin(&ros), ==, DC_ORIGIN_FACTORY);
    g_assert_cmpfloat_with_epsilon(ros.color.intrinsics.fx, 491.1545, 1e-4);
    g_assert_cmpfloat_with_epsilon(ros.depth.intrinsics.fx, 570.3366, 1e-4);

    import_real(&old_ros, "rgb_A00365805019051A.yaml");
    import_real(&old_ros, "depth_A00365805019051A.yaml");
    g_assert_cmpfloat_with_epsilon(old_ros.pose.translation[0], -0.019985, 1e-6);

    import_real(&opencv, "kinect-color.yml");
    import_real(&opencv, "kinect-ir.yml");
    g_assert_cmpfloat_with_epsilon(opencv.color.distortion[1], -0.810117, 1e-6);
    g_assert_cmpfloat_with_epsilon(opencv.depth.intrinsics.cy, 209.9945, 1e-4);

    const DcCalibration *all[] = {&rgbdemo, &old_ros, &ros, &opencv};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        g_autofree char *doubt = dc_calibration_doubt(all[i]);
        g_assert_true(dc_calibration_check_kinect(all[i], NULL));
        g_assert_cmpint(doubt != NULL, ==, i >= 2);
    }
}

static bool import_text(const char *name, const char *text, DcCalibration *calibration, GError **error)
{
    *calibration = dc_calibration_nominal();
    return dc_calibration_import_text(name, text, strlen(text), DC_LENS_BY_NAME, calibration, error);
}

#define MATRIX "[530, 0, 310, 0, 531, 250, 0, 0, 1]"

static void test_imports_every_spelling(void)
{
    static const char *const texts[] = {
        "# ours\r\n%YAML:1.0\r\n---\r\ncamera_matrix: !!opencv-matrix\r\n   rows: 3\r\n   data: " MATRIX
        "\r\n",
        "camera_matrix:\n- [530., 0., 310.]\n- [0, 531, 250]\n- [0, 0, 1]\n",
        "width: 640\nheight: 480\nK: " MATRIX "\nD: [0, 0, 0, 0, 0, 0, 0, 0]\n",
        "{\n\t\"camera_matrix\": {\"type_id\": \"opencv-matrix\", \"data\": " MATRIX "}}",
        "{\"width\": 640, \"height\": 480, \"intrinsic_matrix\": [530, 0, 0, 0, 531, 0, 310, 250, 1]}",
        ("<?xml version=\"1.0\"?>\n<opencv_storage><image_width>640</image_width>\n<camera_matrix "
         "type_id=\"m\">\n"
         "<rows>3</rows><data>\n 530. 0. 310.\n 0. 531. 250. 0. 0. "
         "1.</data></camera_matrix></opencv_storage>"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        DcCalibration calibration;
        g_autoptr(GError) error = NULL;
        import_text("RGB.txt", texts[i], &calibration, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(&calibration.color.intrinsics, sizeof(DcIntrinsics),
                        (&(DcIntrinsics){530, 531, 310, 250}), sizeof(DcIntrinsics));
        /* Cut anywhere, a file is refused or still says the same. */
        for (size_t length = 0; length < strlen(texts[i]); length++)
            if (dc_calibration_import_text("rgb", texts[i], length, DC_LENS_BY_NAME, &calibration, NULL))
                g_assert_cmpfloat(calibration.color.intrinsics.cy, ==, 250);
    }
}

static void test_refuses_with_the_cause(void)
{
    static const char *const cases[][3] = {
        {"camera.yml", "K: " MATRIX, "color=FILE"},
        {"rgb.yml", "K: [1, 2, 3]", "k has 3 numbers"},
        {"rgb.yml", "K: [530, 0, 310, 0, x, 250, 0, 0, 1]", "\"x\" is not a number"},
        {"rgb.yml", "K: [3.1, 0, 310, 0, 3.1, 250, 0, 0, 1]", "must be in pixels"},
        {"rgb.yml", "K: " MATRIX "\nD: [0, 0, 0, 0, 0, 1, 0, 0]", "five-term"},
        {"rgb.yml", "a: [[[[[[[[[[[[[[[[[[[[", "nested"},
        {"rgb.yml", "a: 1\n b: 2", "rgb.yml: line 2"},
        {"k.yml", "rgb_intrinsics: " MATRIX, "depth_intrinsics is missing"},
        {"device.json", "{\"reg_info\": {}, \"const_shift\": 200}", "pad_info"},
        {"k.json", "{\"format\": \"depthcrowd-calibration\", \"version\": 2}", "newer"},
    };
    g_autoptr(GError) error = NULL;
    DcCalibration calibration;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_false(import_text(cases[i][0], cases[i][1], &calibration, &error));
        dc_assert_error_says(&error, cases[i][2]);
    }
    const struct {
        double *number, value;
        const char *cause;
    } faults[] = {
        {&calibration.color.intrinsics.fx, 640, "never tilted"},
        {&calibration.depth.intrinsics.cx, 400, "one part"},
        {&calibration.color.distortion[4], 5, "corners"},
        {&calibration.pose.translation[0], -0.06, "squares"},
        {&calibration.pose.translation[0], 0.025, "inverted"},
        {&calibration.pose.translation[0], -25, "metres"},
        {&calibration.pose.rotation[0], -1, "rotation"},
        {&calibration.disparity.c0, 3.6, "squares"},
        {&calibration.color.intrinsics.fy, NAN, "focal"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        calibration = dc_calibration_nominal();
        *faults[i].number = faults[i].value;
        g_assert_false(dc_calibration_check_kinect(&calibration, &error));
        dc_assert_error_says(&error, faults[i].cause);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/camera/factory-matches-libfreenect", test_factory_matches_libfreenect);
    g_test_add_func("/camera/wall-lands-where-colour-sees-it", test_wall_lands_where_colour_sees_it);
    g_test_add_func("/camera/black-out-survives-a-better-calibration",
                    test_black_out_survives_a_better_calibration);
    g_test_add_func("/camera/imports-real-files", test_imports_real_files);
    g_test_add_func("/camera/imports-every-spelling", test_imports_every_spelling);
    g_test_add_func("/camera/refuses-with-the-cause", test_refuses_with_the_cause);
    return g_test_run();
}
