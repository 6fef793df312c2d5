/* The pixels of an ordinary PNG, inflated in one call of libdeflate. This only accepts: whatever is unusual
 * or damaged is left to libpng, which names the fault. */
#include "lib/image/formats.h"
#include "lib/image/png_chunk.h"

#include <libdeflate.h>

/* Joins the image data, if it is one run of sound chunks with at most text between it and the end. */
static bool join_data(GBytes *file, GByteArray *joined)
{
    bool is_over = false;
    for (DcPngChunk chunk = {0}; dc_png_next_chunk(file, &chunk);) {
        if (libdeflate_crc32(0, chunk.type, 4 + chunk.size) != dc_png_number(chunk.data + chunk.size))
            return false;
        if (dc_png_chunk_is(&chunk, "IEND"))
            return true;
        if (dc_png_chunk_is(&chunk, "IDAT") && !is_over)
            g_byte_array_append(joined, chunk.data, (guint)chunk.size);
        else if (joined->len && !dc_png_chunk_is(&chunk, "tEXt"))
            return false;
        else
            is_over = joined->len > 0;
    }
    return false;
}

static bool inflate_rows(GBytes *file, uint8_t *rows, size_t size)
{
    g_autoptr(GByteArray) joined = g_byte_array_sized_new((guint)g_bytes_get_size(file));
    if (!join_data(file, joined))
        return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, joined->data, joined->len, rows, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

/* One lane for each byte of a pixel: the filters leave no two pixels of a row independent. */
typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int16_t Lanes __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));
enum { READ_AHEAD = sizeof(uint32_t) };

static inline Lanes load(const uint8_t *pixel)
{
    uint32_t word;
    memcpy(&word, pixel, sizeof word);
    Bytes bytes = (Bytes)(Words){word};
    return (Lanes)__builtin_shufflevector(bytes, (Bytes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22,
                                          7, 23);
}

static inline Lanes choose(Lanes mask, Lanes yes, Lanes no)
{
    return (mask & yes) | (~mask & no);
}

/* Of the three neighbours, the nearest to left + up - corner. */
static inline Lanes paeth(Lanes left, Lanes up, Lanes corner)
{
    Lanes low, high, bound = 3 * corner - up - left;
    for (int i = 0; i < 8; i++) {
        low[i] = MIN(left[i], up[i]);
        high[i] = MAX(left[i], up[i]);
    }
    return choose(bound > low, choose(high > bound, corner, low), high);
}

/* `to` may overlap `from` if it starts earlier. */
static inline __attribute__((always_inline)) void
unfilter(DcPngFilter filter, uint8_t *to, const uint8_t *from, const uint8_t *above, size_t size, size_t step)
{
    Lanes left = {0}, corner = {0};
    for (size_t x = 0; x < size; x += step) {
        Lanes up = load(above + x);
        Lanes guess = filter == DC_FILTER_SUB       ? left
                      : filter == DC_FILTER_AVERAGE ? (left + up) >> 1
                                                    : paeth(left, up, corner);
        left = (Lanes)((Bytes)load(from + x) + (Bytes)guess);
        corner = up;
#pragma GCC unroll 3
        for (size_t i = 0; i < step; i++)
            to[x + i] = (uint8_t)left[i];
    }
}

static void add(uint8_t *restrict row, const uint8_t *above, size_t size)
{
    for (size_t x = 0; x < size; x++)
        row[x] += above[x];
}

/* Moves each row down over the filter bytes. */
static inline __attribute__((always_inline)) bool unfilter_rows(uint8_t *rows, size_t count, size_t size,
                                                                size_t step)
{
    g_autofree uint8_t *zeros = g_malloc0(size + READ_AHEAD);
    for (size_t y = 0; y < count; y++) {
        uint8_t *to = rows + y * size;
        const uint8_t *from = to + y + 1, *above = y ? to - size : zeros;
        switch (from[-1]) {
        case DC_FILTER_NONE:
            memmove(to, from, size);
            break;
        case DC_FILTER_UP:
            add(memmove(to, from, size), above, size);
            break;
        case DC_FILTER_SUB:
            unfilter(DC_FILTER_SUB, to, from, above, size, step);
            break;
        case DC_FILTER_AVERAGE:
            unfilter(DC_FILTER_AVERAGE, to, from, above, size, step);
            break;
        case DC_FILTER_PAETH:
            unfilter(DC_FILTER_PAETH, to, from, above, size, step);
            break;
        default:
            return false;
        }
    }
    return true;
}

void *dc_png_read_plain(GBytes *file, const DcImageInfo *info)
{
    size_t step = (size_t)info->channels * info->bits / 8, size = info->width * step, count = info->height;
    g_autofree uint8_t *rows = g_malloc(count * (size + 1) + READ_AHEAD);
    if (!inflate_rows(file, rows, count * (size + 1)))
        return NULL;
    /* A constant step lets the compiler write a loop for each. */
    if (!(step == 1   ? unfilter_rows(rows, count, size, 1)
          : step == 2 ? unfilter_rows(rows, count, size, 2)
                      : unfilter_rows(rows, count, size, 3)))
        return NULL;
    uint16_t *samples = (uint16_t *)rows;
    for (size_t i = 0, end = info->bits == 16 ? count * info->width : 0; i < end; i++)
        samples[i] = GUINT16_FROM_BE(samples[i]);
    return g_steal_pointer(&rows);
}
