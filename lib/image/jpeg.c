#include "lib/image/formats.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>

/* Cameras write about ten; a crafted file with thousands would take minutes. */
enum { MAX_SCANS = 100 };

typedef struct {
    struct jpeg_error_mgr errors; /* first, so that libjpeg's pointer to it finds the rest */
    struct jpeg_progress_mgr progress;
    struct jpeg_decompress_struct in;
    struct jpeg_compress_struct out;
    jmp_buf escape;
    GBytes *file;
    GError **error;
    DcDecodeAs as;
    DcDecoded *decoded;
    unsigned char *written;
    unsigned long written_size;
} Reader;

static void fail(j_common_ptr jpeg, const char *cause)
{
    Reader *reader = (Reader *)jpeg->err;
    dc_fail(reader->error, DC_ERROR_FORMAT, "is a damaged or unsupported JPEG (%s); copy or save it again",
            cause);
    longjmp(reader->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail(jpeg, message);
}

/* libjpeg only warns of a truncated or corrupt picture. The exceptions are quirks of real cameras. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_NOT_SEQUENTIAL && code != JWRN_JFIF_MAJOR)
        on_error(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        fail(jpeg, "too many scans");
}

static bool read_header(Reader *reader)
{
    struct jpeg_decompress_struct *in = &reader->in;
    jpeg_create_decompress(in);
    reader->progress.progress_monitor = limit_scans;
    in->progress = &reader->progress;
    jpeg_mem_src(in, g_bytes_get_data(reader->file, NULL), g_bytes_get_size(reader->file));
    jpeg_save_markers(in, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(in, true);
    return dc_image_check_size(in->image_width, in->image_height, reader->error);
}

static int find_orientation(const struct jpeg_decompress_struct *in)
{
    for (jpeg_saved_marker_ptr marker = in->marker_list; marker; marker = marker->next)
        if (marker->data_length > 6 && memcmp(marker->data, "Exif\0", 6) == 0)
            return dc_exif_orientation(marker->data + 6, marker->data_length - 6);
    return 1;
}

static void decode(Reader *reader)
{
    struct jpeg_decompress_struct *in = &reader->in;
    reader->decoded->info =
        (DcImageInfo){DC_IMAGE_JPEG,       (int)in->image_width, (int)in->image_height, in->num_components, 8,
                      find_orientation(in)};
    if (reader->as == DC_DECODE_HEADER)
        return;
    in->out_color_space = reader->as == DC_DECODE_GREY ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_start_decompress(in);
    size_t row_bytes = (size_t)in->output_width * in->output_components;
    uint8_t *pixels = reader->decoded->pixels = g_malloc_n(in->output_height, row_bytes);
    while (in->output_scanline < in->output_height)
        jpeg_read_scanlines(in, &(JSAMPROW){pixels + in->output_scanline * row_bytes}, 1);
    jpeg_finish_decompress(in);
}

static void transcode(Reader *reader)
{
    jvirt_barray_ptr *coefficients = jpeg_read_coefficients(&reader->in);
    jpeg_create_compress(&reader->out);
    jpeg_copy_critical_parameters(&reader->in, &reader->out);
    jpeg_mem_dest(&reader->out, &reader->written, &reader->written_size);
    jpeg_write_coefficients(&reader->out, coefficients);
    jpeg_finish_compress(&reader->out);
}

static bool catch_errors(Reader *reader, void (*job)(Reader *))
{
    if (setjmp(reader->escape) || !read_header(reader))
        return false;
    job(reader);
    return true;
}

static bool run(Reader *reader, void (*job)(Reader *))
{
    reader->in.err = reader->out.err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = on_error;
    reader->errors.emit_message = on_message;
    bool done = catch_errors(reader, job);
    /* Only this tells us where libjpeg has moved a growing output. */
    if (!done && reader->out.dest)
        reader->out.dest->term_destination(&reader->out);
    jpeg_destroy_compress(&reader->out);
    jpeg_destroy_decompress(&reader->in);
    return done;
}

bool dc_jpeg_decode(GBytes *file, DcDecodeAs as, DcDecoded *decoded, GError **error)
{
    if (as == DC_DECODE_DEPTH)
        return dc_fail(error, DC_ERROR_FORMAT, "is a JPEG, but depth must be a 16-bit grey PNG");
    Reader reader = {.file = file, .error = error, .as = as, .decoded = decoded};
    return run(&reader, decode);
}

GBytes *dc_jpeg_transcode(GBytes *file, GError **error)
{
    Reader reader = {.file = file, .error = error};
    if (run(&reader, transcode))
        return g_bytes_new_take(reader.written, reader.written_size);
    free(reader.written);
    return NULL;
}

GBytes *dc_image_encode_jpeg(const DcImage *image, int quality)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct out = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&out);
    unsigned char *written = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&out, &written, &size);
    out.image_width = image->width;
    out.image_height = image->height;
    out.input_components = image->channels;
    out.in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&out);
    jpeg_set_quality(&out, quality, true);
    jpeg_start_compress(&out, true);
    size_t row_bytes = (size_t)image->width * image->channels;
    while (out.next_scanline < out.image_height)
        jpeg_write_scanlines(&out, &(JSAMPROW){image->pixels + out.next_scanline * row_bytes}, 1);
    jpeg_finish_compress(&out);
    jpeg_destroy_compress(&out);
    return g_bytes_new_take(written, size);
}
