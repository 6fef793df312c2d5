#include "tests/freenect-double/unit.h"

#include <jansson.h>
#include <string.h>

/* A chequered wall with a box before it. */
static GBytes *synthetic_frame(gboolean depth)
{
    size_t size = (size_t)WIDTH * HEIGHT * (depth ? 2 : 3);
    void *frame = g_malloc(size);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        size_t x = i % WIDTH, y = i / WIDTH;
        gboolean on_box = x >= 240 && x < 400 && y >= 180 && y < 340;
        uint8_t wall = (x / 40 + y / 40) % 2 ? 210 : 150;
        if (depth)
            ((uint16_t *)frame)[i] = x >= 632 ? FREENECT_DEPTH_RAW_NO_VALUE : on_box ? 801 : 900 + y / 16;
        else
            memcpy((uint8_t *)frame + 3 * i,
                   on_box ? (uint8_t[]){200, 70, 50} : (uint8_t[]){wall, wall, wall}, 3);
    }
    return g_bytes_new_take(frame, size);
}

GPtrArray *unit_frames(const char *folder, gboolean depth)
{
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *index_path = g_build_filename(folder, "INDEX.txt", NULL);
    g_autofree char *index = NULL;
    g_auto(GStrv) names =
        g_strsplit(g_file_get_contents(index_path, &index, NULL, NULL) ? index : "", "\n", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *file = NULL;
        size_t length, size = (size_t)WIDTH * HEIGHT * (depth ? 2 : 3);
        if (**name == (depth ? 'd' : 'r') && g_file_get_contents(path, &file, &length, NULL))
            g_ptr_array_add(frames, g_bytes_new(file + length - size, size));
    }
    if (frames->len == 0)
        g_ptr_array_add(frames, synthetic_frame(depth));
    return frames;
}

freenect_registration unit_registration(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "device.json", NULL);
    json_t *json = json_load_file(path, 0, NULL);
    const json_t *info = json_object_get(json, "reg_info");
#define FIELD(name) .name = (int32_t)json_integer_value(json_object_get(info, #name))
    freenect_registration registration = {
        .reg_info = {FIELD(ax),           FIELD(bx),           FIELD(cx),           FIELD(dx),
                     FIELD(ay),           FIELD(by),           FIELD(cy),           FIELD(dy),
                     FIELD(dx_start),     FIELD(dy_start),     FIELD(dxdx_start),   FIELD(dxdy_start),
                     FIELD(dydx_start),   FIELD(dydy_start),   FIELD(dxdxdx_start), FIELD(dydxdx_start),
                     FIELD(dxdxdy_start), FIELD(dydxdy_start), FIELD(dydydx_start), FIELD(dydydy_start)},
        .zero_plane_info = {7.5F, 2.4F, 120, 0.1042F},
        .const_shift = 200,
        .raw_to_mm_shift = g_new0(uint16_t, FREENECT_DEPTH_RAW_MAX_VALUE),
        .depth_to_rgb_shift = g_new0(int32_t, FREENECT_DEPTH_MM_MAX_VALUE),
        .registration_table = g_malloc0(sizeof(int32_t) * 2 * WIDTH * HEIGHT),
    };
    json_decref(json);
    return registration;
}
