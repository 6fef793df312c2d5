/* libpng's simplified interface would apply gamma to depth values, so this uses the full one. */
#include "lib/image/formats.h"

#include <png.h>

typedef struct {
    GBytes *file;
    const uint8_t *next;
    size_t left;
    GError **error;
} Source;

static void read_bytes(png_structp png, png_bytep to, size_t count)
{
    Source *source = png_get_io_ptr(png);
    if (count > source->left)
        png_error(png, "the file is cut short");
    memcpy(to, source->next, count);
    source->next += count;
    source->left -= count;
}

static void on_error(png_structp png, png_const_charp message)
{
    const Source *source = png_get_error_ptr(png);
    dc_fail(source->error, DC_ERROR_FORMAT, "is a damaged PNG (%s); copy or record it again", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
}

static void convert_to_8_bits(png_structp png, DcDecodeAs as)
{
    png_set_expand(png);
    png_set_scale_16(png);
    /* What someone erased to transparency must not come back. */
    png_set_background_fixed(png, &(png_color_16){0}, PNG_BACKGROUND_GAMMA_SCREEN, 0, PNG_FP_1);
    if (as == DC_DECODE_RGB)
        png_set_gray_to_rgb(png);
    else
        png_set_rgb_to_gray_fixed(png, PNG_ERROR_ACTION_NONE, 29900, 58700);
}

static bool read_header(png_structp png, png_infop header, DcImageInfo *info, GError **error)
{
    /* Our own limit gives the clearer message. Text and colour profiles go unread. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, header);
    png_uint_32 exif_size = 0;
    png_bytep exif = NULL;
    bool is_palette = png_get_color_type(png, header) == PNG_COLOR_TYPE_PALETTE;
    *info = (DcImageInfo){
        .format = DC_IMAGE_PNG,
        .width = (int)png_get_image_width(png, header),
        .height = (int)png_get_image_height(png, header),
        .channels = is_palette ? 3 : png_get_channels(png, header),
        .bits = is_palette ? 8 : png_get_bit_depth(png, header),
        .orientation =
            png_get_eXIf_1(png, header, &exif_size, &exif) ? dc_exif_orientation(exif, exif_size) : 1,
    };
    return dc_image_check_size(info->width, info->height, error);
}

static bool needs_no_conversion(png_structp png, png_infop header, DcDecodeAs as)
{
    return png_get_color_type(png, header) ==
               (as == DC_DECODE_RGB ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY) &&
           png_get_bit_depth(png, header) == (as == DC_DECODE_DEPTH ? 16 : 8) &&
           png_get_interlace_type(png, header) == PNG_INTERLACE_NONE &&
           !png_get_valid(png, header, PNG_INFO_tRNS);
}

static bool read_png(png_structp png, png_infop header, DcDecodeAs as, DcDecoded *decoded, GError **error)
{
    const DcImageInfo *info = &decoded->info;
    if (!read_header(png, header, &decoded->info, error))
        return false;
    if (as == DC_DECODE_HEADER)
        return true;
    const Source *source = png_get_io_ptr(png);
    if (needs_no_conversion(png, header, as) && (decoded->pixels = dc_png_read_plain(source->file, info)))
        return true;
    if (as != DC_DECODE_DEPTH)
        convert_to_8_bits(png, as);
    else if (info->bits != 16 || info->channels != 1)
        return dc_fail(error, DC_ERROR_FORMAT,
                       "is %d-bit %s, but depth must be a 16-bit grey PNG; save the camera's values, not a "
                       "picture of them",
                       info->bits,
                       info->channels == 1   ? "grey"
                       : info->channels == 2 ? "grey with alpha"
                                             : "colour");
    else if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);

    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, header);
    size_t row_bytes = png_get_rowbytes(png, header);
    decoded->pixels = g_malloc0_n(info->height, row_bytes);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)info->height; y++)
            png_read_row(png, (png_bytep)decoded->pixels + y * row_bytes, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool catch_errors(png_structp png, png_infop header, DcDecodeAs as, DcDecoded *decoded, GError **error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_png(png, header, as, decoded, error);
}

bool dc_png_decode(GBytes *file, DcDecodeAs as, DcDecoded *decoded, GError **error)
{
    Source source = {file, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, ignore_warning);
    png_infop header = png_create_info_struct(png);
    png_set_read_fn(png, &source, read_bytes);
    bool read = catch_errors(png, header, as, decoded, error);
    png_destroy_read_struct(&png, &header, NULL);
    return read;
}
