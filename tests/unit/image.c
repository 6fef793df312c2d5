#include "lib/image/formats.h"
#include "tests/support/png.h"
#include "tests/support/support.h"

#include <libdeflate.h>

static DcImage *random_image(int width, int height, int channels)
{
    DcImage *image = dc_image_new(width, height, channels);
    for (int i = 0; i < width * height * channels; i++)
        image->pixels[i] = (uint8_t)g_test_rand_int();
    return image;
}

static GBytes *insert(GBytes *file, size_t at, const void *bytes, size_t count)
{
    GString *joined = g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    return g_string_free_to_bytes(g_string_insert_len(joined, (gssize)at, bytes, (gssize)count));
}

static void test_png_round_trips(void)
{
    for (int i = 0; i < 40; i++) {
        int width = g_test_rand_int_range(1, 50), height = g_test_rand_int_range(1, 50),
            channels = i % 2 ? 3 : 1;
        g_autoptr(DcImage) image = random_image(width, height, channels);
        g_autoptr(GBytes) png = dc_image_encode_png(image, i % 3 ? DC_PNG_FAST : DC_PNG_SMALL);
        g_autoptr(DcImage) back = dc_image_decode(png, channels, NULL);
        g_assert_cmpmem(back->pixels, back->width * back->height * channels, image->pixels,
                        width * height * channels);
    }
}

/* Random bytes under random filters, of which there are five. Small values make the ties of Paeth's. */
static GBytes *random_png(uint8_t width, uint8_t height, int step, int filters)
{
    size_t row_bytes = (size_t)width * step + 1, size = height * row_bytes;
    g_autofree uint8_t *rows = g_malloc(size), *packed = g_malloc(size + 100);
    int values = g_test_rand_bit() ? 256 : 3;
    for (size_t i = 0; i < size; i++)
        rows[i] = (uint8_t)(i % row_bytes ? g_test_rand_int_range(-1, values - 1)
                                          : g_test_rand_int_range(0, filters));
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size = libdeflate_zlib_compress(compressor, rows, size, packed, size + 100);
    libdeflate_free_compressor(compressor);

    GString *png = g_string_new_len("\x89PNG\r\n\x1a\n\0\0\0\15IHDR", 16);
    char header[17] = {[3] = (char)width, [7] = (char)height, step == 2 ? 16 : 8, step == 3 ? 2 : 0};
    g_string_append_len(png, header, sizeof header);
    for (size_t at = 0; at < size; at += 100) {
        char length = (char)MIN(size - at, 100);
        g_string_append_len(png, (char[]){0, 0, 0, length, 'I', 'D', 'A', 'T'}, 8);
        g_string_append(g_string_append_len(png, (char *)packed + at, length), "....");
    }
    g_autoptr(GBytes) unsealed = g_string_free_to_bytes(g_string_append_len(png, "\0\0\0\0IEND....", 12));
    return dc_test_png_sealed(unsealed);
}

static void test_plain_reader_equals_libpng(void)
{
    for (int i = 0; i < 300; i++) {
        int width = g_test_rand_int_range(1, 40), height = g_test_rand_int_range(1, 20), step = 1 + i % 3;
        g_autoptr(GBytes) png = random_png(width, height, step, 5), unusual = dc_test_png_unusual(png);
        DcDecodeAs as = step == 1 ? DC_DECODE_GREY : step == 2 ? DC_DECODE_DEPTH : DC_DECODE_RGB;
        DcDecoded decoded = {0};
        g_assert_true(dc_png_decode(unusual, as, &decoded, NULL));
        g_assert_null(dc_png_read_plain(unusual, &decoded.info));
        g_autofree void *want = decoded.pixels, *got = dc_png_read_plain(png, &decoded.info);
        g_assert_cmpmem(got, width * height * step, want, width * height * step);
    }
}

static void test_damaged_depth_is_named(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) unknown_filters = random_png(8, 50, 2, 256), png = random_png(8, 8, 2, 5);
    g_assert_null(dc_depth_decode(unknown_filters, &error));
    dc_assert_error_says(&error, "is a damaged PNG (bad adaptive filter value)");
    for (size_t at = 4; at < g_bytes_get_size(png); at++) {
        GByteArray *copy = g_bytes_unref_to_array(g_bytes_ref(png));
        copy->data[at] ^= 1 << at % 8;
        g_autoptr(GBytes) damaged = g_byte_array_free_to_bytes(copy);
        g_assert_null(dc_depth_decode(damaged, &error));
        dc_assert_error_says(&error, "is a damaged PNG");
    }
}

static void test_gamma_leaves_depth_alone(void)
{
    uint16_t mm[] = {1000, 0, 65535, 258};
    g_autoptr(GBytes) png = dc_depth_encode_png(&(DcDepth){2, 2, mm}, DC_PNG_SMALL);
    uint8_t gamma[16] = {0, 0, 0, 4, 'g', 'A', 'M', 'A', 0, 0, 0xb1, 0x8f};
    g_autoptr(GBytes) unsealed = insert(png, 33, gamma, sizeof gamma),
                      with_gamma = dc_test_png_sealed(unsealed);
    g_autoptr(DcDepth) depth = dc_depth_decode(with_gamma, NULL);
    g_assert_cmpmem(depth->mm, sizeof mm, mm, sizeof mm);
}

static void test_every_truncation_is_an_error(void)
{
    g_autoptr(DcImage) image = random_image(24, 16, 3);
    GBytes *files[] = {dc_image_encode_png(image, DC_PNG_FAST), dc_image_encode_jpeg(image, 90)};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        for (size_t size = 0; size < g_bytes_get_size(files[i]); size++) {
            g_autoptr(GBytes) cut = g_bytes_new_from_bytes(files[i], 0, size);
            g_autoptr(GError) error = NULL;
            g_assert_null(dc_image_decode(cut, 3, &error));
            g_assert_error(error, DC_ERROR, DC_ERROR_FORMAT);
            g_assert_null(dc_image_strip_metadata(cut, NULL));
        }
        g_bytes_unref(files[i]);
    }
}

static void test_wrong_depth_and_huge_sizes(void)
{
    g_autoptr(DcImage) grey = random_image(4, 4, 1);
    g_autoptr(GBytes) png = dc_image_encode_png(grey, DC_PNG_FAST);
    g_autoptr(GError) error = NULL;
    g_assert_null(dc_depth_decode(png, &error));
    dc_assert_error_says(&error, "is 8-bit grey, but depth must be a 16-bit");

    uint8_t *bytes = g_memdup2(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    bytes[17] = bytes[21] = 1;
    g_autoptr(GBytes) unsealed = g_bytes_new_take(bytes, g_bytes_get_size(png)),
                      huge = dc_test_png_sealed(unsealed);
    g_assert_null(dc_image_decode(huge, 3, &error));
    dc_assert_error_says(&error, "is 65540x65540, past the limit");
}

static void test_exif_is_applied_and_removed(void)
{
    g_autoptr(DcImage) image = dc_image_new(32, 16, 1);
    for (int y = 0; y < 8; y++)
        memset(image->pixels + y * 32, 255, 8);
    g_autoptr(GBytes) jpeg = dc_image_encode_jpeg(image, 95);
    /* Where the stored top-left corner is shown: right, bottom. */
    const bool corners[9][2] = {{0}, {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (uint8_t orientation = 1; orientation <= 8; orientation++) {
        uint8_t exif[36] = "\xff\xe1\0\42Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0";
        exif[28] = orientation;
        g_autoptr(GBytes) photo = insert(jpeg, 2, exif, sizeof exif);
        g_autoptr(GBytes) stripped = dc_image_strip_metadata(photo, NULL);
        g_assert_null(memmem(g_bytes_get_data(stripped, NULL), g_bytes_get_size(stripped), "Exif", 4));
        g_autoptr(DcImage) shown = dc_image_decode(stripped, 1, NULL);
        g_assert_cmpint(shown->width, ==, orientation < 5 ? 32 : 16);
        int x = corners[orientation][0] ? shown->width - 3 : 2,
            y = corners[orientation][1] ? shown->height - 3 : 2;
        g_assert_cmpint(shown->pixels[y * shown->width + x], >, 240);
    }
}

static void test_only_metadata_is_stripped(void)
{
    g_autoptr(DcImage) image = random_image(24, 16, 3);
    g_autoptr(GBytes) png = dc_image_encode_png(image, DC_PNG_FAST), jpeg = dc_image_encode_jpeg(image, 90);
    GBytes *cases[][2] = {
        {g_bytes_ref(png), png},
        {dc_png_with_comment(png, "home"), png},
        {insert(png, g_bytes_get_size(png), "home", 4), png},
        {g_bytes_ref(jpeg), jpeg},
        {insert(jpeg, 2, "\xff\xfe\0\6home", 8), jpeg},
        {insert(jpeg, g_bytes_get_size(jpeg), "home\xff\xd9", 6), jpeg},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) given = cases[i][0], stripped = dc_image_strip_metadata(given, NULL);
        g_assert_true(g_bytes_equal(stripped, cases[i][1]));
    }
}

static void test_resize_averages(void)
{
    uint8_t pixels[] = {0, 100, 10, 10, 100, 200, 10, 14};
    g_autoptr(DcImage) half = dc_image_resize(&(DcImage){4, 2, 1, pixels}, 2, 1);
    g_assert_cmpmem(half->pixels, 2, ((uint8_t[]){100, 11}), 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/image/png-round-trips", test_png_round_trips);
    g_test_add_func("/image/plain-reader-equals-libpng", test_plain_reader_equals_libpng);
    g_test_add_func("/image/damaged-depth", test_damaged_depth_is_named);
    g_test_add_func("/image/gamma-leaves-depth-alone", test_gamma_leaves_depth_alone);
    g_test_add_func("/image/truncation", test_every_truncation_is_an_error);
    g_test_add_func("/image/wrong-depth-and-huge-sizes", test_wrong_depth_and_huge_sizes);
    g_test_add_func("/image/exif", test_exif_is_applied_and_removed);
    g_test_add_func("/image/only-metadata-is-stripped", test_only_metadata_is_stripped);
    g_test_add_func("/image/resize", test_resize_averages);
    return g_test_run();
}
