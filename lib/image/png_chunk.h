/* Walking the chunks of a PNG in memory. */
#pragma once
#include "lib/core/error.h"

#include <stdint.h>

enum { DC_PNG_SIGNATURE_BYTES = 8, DC_PNG_FRAMING_BYTES = 12 /* length, type and checksum */ };

typedef enum { DC_FILTER_NONE, DC_FILTER_SUB, DC_FILTER_UP, DC_FILTER_AVERAGE, DC_FILTER_PAETH } DcPngFilter;

/* Start with {0}. */
typedef struct {
    const uint8_t *type, *data; /* the data follow the four letters of the type, and the checksum them */
    size_t size;
    size_t start, end; /* of the whole chunk in the file */
} DcPngChunk;

static inline uint32_t dc_png_number(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* False if no whole chunk follows. */
static inline bool dc_png_next_chunk(GBytes *png, DcPngChunk *chunk)
{
    size_t file_size = 0, start = MAX(chunk->end, DC_PNG_SIGNATURE_BYTES);
    const uint8_t *file = g_bytes_get_data(png, &file_size);
    if (start + DC_PNG_FRAMING_BYTES > file_size)
        return false;
    size_t size = dc_png_number(file + start);
    if (size > file_size - start - DC_PNG_FRAMING_BYTES)
        return false;
    *chunk =
        (DcPngChunk){file + start + 4, file + start + 8, size, start, start + DC_PNG_FRAMING_BYTES + size};
    return true;
}

static inline bool dc_png_chunk_is(const DcPngChunk *chunk, const char *type)
{
    return memcmp(chunk->type, type, 4) == 0;
}
