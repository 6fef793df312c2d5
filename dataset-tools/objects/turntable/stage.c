/* The two cues: depth, and the background model. */
#include "dataset-tools/objects/turntable/pixels.h"
#include "dataset-tools/objects/turntable/segment.h"

/* The box above the plate is a cylinder, in plate radii. An object may overhang, if it is joined to a part
 * over the plate. */
static const double box_radius = 1.7, box_height = 3.2, seed_radius = 0.85;
enum { JOINED_MM = 25, MIN_SEEDS = 12, UNSURE_PIXELS = 3 };

static DcRect region_of(const DcPlate *plate, int width, int height)
{
    DcBox box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 64; i++) {
        double angle = i * M_PI / 16, radius = box_radius * plate->radius, u, v;
        DcVec3 point = dc_plate_point(plate, (DcVec3){radius * cos(angle), radius * sin(angle),
                                                      i < 32 ? 0 : box_height * plate->radius});
        point.z = MAX(point.z, 0.05);
        dc_project(plate->camera, point, &u, &v);
        box = (DcBox){MIN(box.x_min, u), MIN(box.y_min, v), MAX(box.x_max, u), MAX(box.y_max, v)};
    }
    return dc_rect_of_box(box, width, height);
}

/* Whether the ray passes over the plate itself, low enough. */
static bool passes_above(const DcPlate *plate, DcVec3 eye, DcVec3 toward)
{
    double square = toward.x * toward.x + toward.y * toward.y + 1e-12;
    double nearest = -(eye.x * toward.x + eye.y * toward.y) / square;
    double gap =
        pow(plate->radius, 2) - pow(eye.x + nearest * toward.x, 2) - pow(eye.y + nearest * toward.y, 2);
    double middle = eye.z + nearest * toward.z, half = fabs(toward.z) * sqrt(MAX(gap, 0) / square);
    return gap > 0 && middle + half > 0 && middle - half < box_height * plate->radius;
}

DcStage *dc_stage_new(DcPlate plate, int width, int height)
{
    DcStage *stage = g_new(DcStage, 1);
    DcRect region = region_of(&plate, width, height);
    *stage = (DcStage){plate, region, dc_image_new(region.width, region.height, 1),
                       dc_background_new(region, dc_isa_best())};
    DcVec3 eye = dc_plate_local(&plate, (DcVec3){0, 0, 0});
    for (int i = 0; i < region.width * region.height; i++) {
        int u = region.x + i % region.width, v = region.y + i / region.width;
        DcVec3 hit = dc_plate_hit(&plate, u, v);
        DcVec3 toward = dc_vec3_sub(dc_plate_local(&plate, dc_back_project(plate.camera, u, v, 1)), eye);
        stage->flags->pixels[i] =
            (passes_above(&plate, eye, toward) ? DC_IN_REACH : 0) |
            (hit.x * hit.x + hit.y * hit.y < pow(seed_radius * plate.radius, 2) ? DC_ON_PLATE : 0);
    }
    return stage;
}

void dc_stage_free(DcStage *stage)
{
    if (!stage)
        return;
    dc_image_free(stage->flags);
    dc_background_free(stage->background);
    g_free(stage);
}

/* Marks readings in the box as DC_SPARE, and those over the plate itself as DC_CHOSEN too. */
static void mark_box(const DcStage *stage, const DcDepth *depth, DcImage *flags)
{
    const DcPlate *plate = &stage->plate;
    double lowest = CLAMP(3.5 * plate->noise, 0.006, 0.015), highest = box_height * plate->radius;
    double outer = pow(box_radius * plate->radius, 2), inner = pow(seed_radius * plate->radius, 2);
    DcVec3 eye = dc_plate_local(plate, (DcVec3){0, 0, 0});
    DcVec3 across =
        dc_vec3_scale((DcVec3){plate->right.x, plate->away.x, plate->up.x}, 1e-3 / plate->camera.fx);
    for (int y = 0; y < flags->height; y++) {
        const uint16_t *mm = depth->mm + (size_t)(stage->region.y + y) * depth->width + stage->region.x;
        uint8_t *row = flags->pixels + (size_t)y * flags->width;
        DcVec3 ray = dc_vec3_sub(
            dc_plate_local(plate, dc_back_project(plate->camera, stage->region.x, stage->region.y + y, 1e-3)),
            eye);
        for (int x = 0; x < flags->width; x++, ray = dc_vec3_add(ray, across)) {
            if (!dc_depth_is_reading(mm[x]))
                continue;
            DcVec3 point = dc_vec3_add(eye, dc_vec3_scale(ray, mm[x]));
            double square = point.x * point.x + point.y * point.y;
            row[x] |= DC_READING;
            if (point.z > lowest && point.z < highest && square < outer)
                row[x] |= DC_SPARE | (square < inner ? DC_CHOSEN : 0);
        }
    }
}

/* Takes the surface round `seed` that has no jump in depth; it is the object's if it stands over the plate.
 */
static void take_surface(const DcStage *stage, const DcDepth *depth, DcImage *flags, int seed, int *members)
{
    const uint16_t *mm = depth->mm + (size_t)stage->region.y * depth->width + stage->region.x;
    int count = 1, seeds = 0, width = flags->width;
    members[0] = seed;
    flags->pixels[seed] &= ~DC_SPARE;
    for (int i = 0; i < count; i++) {
        int x = members[i] % width, y = members[i] / width;
        const int around[4][2] = {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}};
        seeds += (flags->pixels[members[i]] & DC_CHOSEN) != 0;
        for (int k = 0; k < 4; k++) {
            int u = around[k][0], v = around[k][1];
            if (u >= 0 && v >= 0 && u < width && v < flags->height &&
                flags->pixels[v * width + u] & DC_SPARE &&
                abs(mm[v * depth->width + u] - mm[y * depth->width + x]) < JOINED_MM) {
                flags->pixels[v * width + u] &= ~DC_SPARE;
                members[count++] = v * width + u;
            }
        }
    }
    for (int i = 0; seeds >= MIN_SEEDS && i < count; i++)
        flags->pixels[members[i]] |= DC_RAISED;
}

DcImage *dc_stage_read_depth(const DcStage *stage, const DcDepth *depth)
{
    DcImage *flags = dc_image_copy(stage->flags);
    int area = flags->width * flags->height;
    g_autofree int *members = g_new(int, area);
    mark_box(stage, depth, flags);
    for (int i = 0; i < area; i++)
        if ((flags->pixels[i] & (DC_SPARE | DC_CHOSEN)) == (DC_SPARE | DC_CHOSEN))
            take_surface(stage, depth, flags, i, members);
    for (int i = 0; i < area; i++)
        flags->pixels[i] &= ~(DC_SPARE | DC_CHOSEN);
    return flags;
}

/* An object that stays over a pixel would be learned as its background. So once depth has shown the real
 * background there, the pixel learns only from frames in which depth shows it again. */
void dc_stage_watch(DcStage *stage, const DcImage *color, DcImage *flags)
{
    size_t area = (size_t)flags->width * flags->height;
    g_autofree uint8_t *to_object = dc_flags_distance(flags, DC_RAISED, false);
    g_autofree uint8_t *learn = g_malloc(area), *moving = g_malloc(area);
    uint8_t *restrict lasting = stage->flags->pixels, *restrict own = flags->pixels;
    for (size_t i = 0; i < area; i++) {
        uint8_t clear = to_object[i] > UNSURE_PIXELS, shown = clear & ((own[i] & DC_READING) != 0);
        learn[i] = shown | (clear & !(lasting[i] & (DC_VERIFIED | DC_ON_PLATE)));
        lasting[i] |= shown * DC_VERIFIED;
    }
    dc_background_apply(stage->background, color, learn, moving);
    for (size_t i = 0; i < area; i++)
        own[i] |= (lasting[i] & DC_VERIFIED) | (moving[i] & DC_MOVING);
}
