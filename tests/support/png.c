#include "tests/support/png.h"

#include "lib/image/png_chunk.h"

#include <libdeflate.h>

GBytes *dc_test_png_sealed(GBytes *png)
{
    GByteArray *copy = g_bytes_unref_to_array(g_bytes_ref(png));
    for (DcPngChunk chunk = {0}; dc_png_next_chunk(png, &chunk);)
        memcpy(copy->data + chunk.end - 4,
               &(uint32_t){GUINT32_TO_BE(libdeflate_crc32(0, chunk.type, 4 + chunk.size))}, 4);
    return g_byte_array_free_to_bytes(copy);
}

GBytes *dc_test_png_unusual(GBytes *png)
{
    for (DcPngChunk chunk = {0}; dc_png_next_chunk(png, &chunk);) {
        if (!dc_png_chunk_is(&chunk, "IEND"))
            continue;
        GString *copy = g_string_new_len(g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png));
        uint32_t added[] = {0, 0, GUINT32_TO_BE(libdeflate_crc32(0, "teSt", 4))};
        memcpy(&added[1], "teSt", sizeof added[1]);
        return g_string_free_to_bytes(
            g_string_insert_len(copy, (gssize)chunk.start, (char *)added, sizeof added));
    }
    return g_bytes_ref(png);
}
