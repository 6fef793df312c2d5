#include "lib/camera/factory.h"

#include <math.h>

/* The device measures disparity from 3/8 of a pixel beside the reference pattern. */
static const double PIXEL_OFFSET = 0.375;

uint16_t dc_factory_mm(const DcFactory *factory, int raw)
{
    double offset = (raw / 4.0 - factory->shift - PIXEL_OFFSET) * factory->reference_pixel_mm;
    double beyond_reference = offset * factory->reference_cm / (factory->emitter_cm - offset);
    double mm = 10 * (beyond_reference + factory->reference_cm);
    return raw < DC_KINECT_NO_READING && mm > 0 && mm < DC_KINECT_MAX_MM ? (uint16_t)mm : 0;
}

int32_t dc_factory_parallax(const DcFactory *factory, int mm)
{
    /* The order of operations decides the last bit, and so which pixel some readings land on. */
    double pixels_per_mm = 1.0 / (factory->reference_pixel_mm * 2 * 10);
    double baseline = factory->color_cm * pixels_per_mm * 10;
    double reference = factory->reference_cm * pixels_per_mm * 10;
    double distance = MAX(mm, 1) * pixels_per_mm;
    return (int32_t)((baseline * (distance - reference) / distance + PIXEL_OFFSET) * 256);
}

/* A signed field of `bits` bits, stored unsigned, times 2 to the `scale`. */
static int64_t field(int32_t stored, int bits, int scale)
{
    int64_t range = INT64_C(1) << bits, value = stored & (range - 1);
    return (value >= range / 2 ? value - range : value) * (INT64_C(1) << scale);
}

/* Adds the warp's displacement, in pixels, to each of `places`. */
static void add_displacement(const DcFactoryWarp *warp, double *places)
{
    int64_t start = field(warp->start, 19, 9);
    int64_t x = field(warp->x, 21, 8), y = field(warp->y, 21, 8);
    int64_t xx = field(warp->xx, 24, 8), yx = field(warp->yx, 24, 8), yy = field(warp->yy, 24, 8);
    for (int row = 0; row < DC_KINECT_HEIGHT; row++) {
        start += y >> 6;
        x += yx >> 8;
        y += yy >> 8;
        xx += warp->yxx;
        yx += warp->yyx;
        yy += warp->yyy;
        int64_t value = start, slope = x, curve = xx;
        for (int column = 0; column < DC_KINECT_WIDTH; column++) {
            *places++ += (double)value * 0x1p-17;
            value += slope >> 6;
            slope += curve >> 8;
            curve += warp->xxx;
        }
    }
}

void dc_factory_warp(const DcFactory *factory, double *columns, double *rows)
{
    for (int y = 0, i = 0; y < DC_KINECT_HEIGHT; y++) {
        for (int x = 0; x < DC_KINECT_WIDTH; x++, i++) {
            columns[i] = x + 1;
            rows[i] = y + 1;
        }
    }
    add_displacement(&factory->column, columns);
    add_displacement(&factory->row, rows);
}

static const struct {
    size_t offset;
    const char *column_key, *row_key;
} WARP_KEYS[] = {
    {offsetof(DcFactoryWarp, start), "dx_start", "dy_start"},
    {offsetof(DcFactoryWarp, x), "dxdx_start", "dxdy_start"},
    {offsetof(DcFactoryWarp, y), "dydx_start", "dydy_start"},
    {offsetof(DcFactoryWarp, xx), "dxdxdx_start", "dxdxdy_start"},
    {offsetof(DcFactoryWarp, yx), "dydxdx_start", "dydxdy_start"},
    {offsetof(DcFactoryWarp, yy), "dydydx_start", "dydydy_start"},
    {offsetof(DcFactoryWarp, xxx), "ax", "ay"},
    {offsetof(DcFactoryWarp, yyy), "bx", "by"},
    {offsetof(DcFactoryWarp, yxx), "cx", "cy"},
    {offsetof(DcFactoryWarp, yyx), "dx", "dy"},
};

json_t *dc_factory_to_json(const DcFactory *factory)
{
    json_t *info = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(WARP_KEYS); i++) {
        json_object_set_new(info, WARP_KEYS[i].column_key,
                            json_integer(G_STRUCT_MEMBER(int32_t, &factory->column, WARP_KEYS[i].offset)));
        json_object_set_new(info, WARP_KEYS[i].row_key,
                            json_integer(G_STRUCT_MEMBER(int32_t, &factory->row, WARP_KEYS[i].offset)));
    }
    json_object_set_new(info, "pad_info", json_pack("{si}", "start_lines", factory->start_lines));
    json_object_set_new(info, "zero_plane_info",
                        json_pack("{sf sf sf sf}", "dcmos_emitter_distance", factory->emitter_cm,
                                  "dcmos_rcmos_distance", factory->color_cm, "reference_distance",
                                  factory->reference_cm, "reference_pixel_size",
                                  factory->reference_pixel_mm));
    return json_pack("{so sf}", "reg_info", info, "const_shift", factory->shift);
}

static bool read_field(const json_t *info, const char *key, int32_t *value, GError **error)
{
    const json_t *member = json_object_get(info, key);
    double number = json_number_value(member);
    if (!json_is_number(member) || number < INT32_MIN || number > UINT32_MAX)
        return dc_fail(error, DC_ERROR_FORMAT, "reg_info.%s is missing or is not a 32-bit number", key);
    *value = (int32_t)(int64_t)number;
    return true;
}

bool dc_factory_from_json(const json_t *json, DcFactory *factory, GError **error)
{
    json_t *info;
    json_error_t fault;
    double emitter, color, reference, pixel;
    *factory = (DcFactory){0};
    if (json_unpack_ex((json_t *)json, &fault, 0, "{so sF}", "reg_info", &info, "const_shift",
                       &factory->shift) ||
        json_unpack_ex(info, &fault, 0, "{s{si} s{sF sF sF sF}}", "pad_info", "start_lines",
                       &factory->start_lines, "zero_plane_info", "dcmos_emitter_distance", &emitter,
                       "dcmos_rcmos_distance", &color, "reference_distance", &reference,
                       "reference_pixel_size", &pixel))
        return dc_fail(error, DC_ERROR_FORMAT, "not a Kinect's factory registration: %s", fault.text);
    factory->emitter_cm = (float)emitter;
    factory->color_cm = (float)color;
    factory->reference_cm = (float)reference;
    factory->reference_pixel_mm = (float)pixel;
    for (size_t i = 0; i < G_N_ELEMENTS(WARP_KEYS); i++) {
        size_t offset = WARP_KEYS[i].offset;
        if (!read_field(info, WARP_KEYS[i].column_key, G_STRUCT_MEMBER_P(&factory->column, offset), error) ||
            !read_field(info, WARP_KEYS[i].row_key, G_STRUCT_MEMBER_P(&factory->row, offset), error))
            return false;
    }
    return dc_factory_check(factory, error);
}

static bool is_near(double value, double usual)
{
    return fabs(value / usual - 1) < 0.5;
}

bool dc_factory_check(const DcFactory *factory, GError **error)
{
    if (is_near(factory->emitter_cm, 7.5) && is_near(factory->color_cm, 2.4) &&
        is_near(factory->reference_cm, 120) && is_near(factory->reference_pixel_mm, 0.1042) &&
        is_near(factory->shift, 200) && factory->start_lines >= 0 && factory->start_lines < DC_KINECT_HEIGHT)
        return true;
    return dc_fail(error, DC_ERROR_FORMAT,
                   "the factory registration has values that no Kinect has; read it from the camera again");
}
