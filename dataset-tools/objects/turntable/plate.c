/* The largest plane is the desk or a wall, so every patch that could be level is grown into a surface, and
 * each is judged by how much of a circle its edge follows. */
#include "dataset-tools/objects/turntable/plate.h"

#include "dataset-tools/objects/turntable/circle.h"
#include "lib/geometry/plane.h"

enum { GRID_WIDTH = 320, SEED_REACH = 3, MIN_POINTS = 150, RIM_REACH = 6 };
static const double farthest = 2, least_upward = 0.12, least_score = 0.3;

/* Every `step`th pixel. */
typedef struct {
    int width, height, step;
    const DcImage *color;
    DcIntrinsics camera;
    DcVec3 *points; /* z is 0 without a reading */
    int *stamps;    /* the growth that last reached the point */
    bool *tried;
    int *members; /* of the surface being grown */
    int count, stamp;
} Grid;

static double tolerance_at(DcVec3 point)
{
    return 0.002 + 0.003 * point.z * point.z;
}

static bool is_inside(const Grid *grid, int x, int y)
{
    return x >= 0 && y >= 0 && x < grid->width && y < grid->height;
}

static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

static bool seed_plane(const Grid *grid, int seed, DcPlane *plane)
{
    DcMoments moments = {0};
    for (int y = -SEED_REACH; y <= SEED_REACH; y++) {
        for (int x = -SEED_REACH; x <= SEED_REACH; x++) {
            DcVec3 point = grid->points[seed + y * grid->width + x];
            if (point.z == 0 || point.z > farthest)
                return false;
            dc_moments_add(&moments, point);
        }
    }
    return dc_plane_of_moments(&moments, plane) && -plane->normal.y > least_upward;
}

/* Gathers the connected points on the plane within `reach` of the seed, and refits the plane to them. */
static bool grow(Grid *grid, int seed, double reach, DcPlane *plane)
{
    DcMoments moments = {0};
    grid->stamps[seed] = ++grid->stamp;
    grid->members[0] = seed;
    grid->count = 1;
    for (int i = 0; i < grid->count; i++) {
        dc_moments_add(&moments, grid->points[grid->members[i]]);
        for (int way = 0; way < 4; way++) {
            int x = grid->members[i] % grid->width + steps[way][0],
                y = grid->members[i] / grid->width + steps[way][1];
            int next = y * grid->width + x;
            if (!is_inside(grid, x, y) || grid->stamps[next] == grid->stamp)
                continue;
            DcVec3 point = grid->points[next];
            if (point.z > 0 && fabs(dc_plane_distance(*plane, point)) < tolerance_at(point) &&
                dc_vec3_distance(point, grid->points[seed]) < reach) {
                grid->stamps[next] = grid->stamp;
                grid->members[grid->count++] = next;
            }
        }
    }
    return dc_plane_of_moments(&moments, plane) && -plane->normal.y > least_upward;
}

static DcPlate frame_on(const Grid *grid, DcPlane plane, DcVec3 point)
{
    DcPlate plate = {.camera = grid->camera, .up = plane.normal};
    plate.centre = dc_vec3_sub(point, dc_vec3_scale(plane.normal, dc_plane_distance(plane, point)));
    plate.right = dc_vec3_unit(dc_vec3_cross((DcVec3){0, 0, 1}, plate.up));
    plate.away = dc_vec3_cross(plate.up, plate.right);
    return plate;
}

/* Whether the surface ends there by dropping away, not by passing behind something or out of the picture. */
static bool drops_away(const Grid *grid, const DcPlate *plate, int x, int y, const int step[2])
{
    for (int i = 1; i <= RIM_REACH; i++) {
        int at = (y + i * step[1]) * grid->width + x + i * step[0];
        if (!is_inside(grid, x + i * step[0], y + i * step[1]) || grid->stamps[at] == grid->stamp)
            return false;
        DcVec3 point = grid->points[at];
        double height = dc_plate_local(plate, point).z;
        if (point.z > 0 && fabs(height) > 2 * tolerance_at(plate->centre))
            return height < 0;
    }
    return true;
}

/* Moves the plate to the circle that the surface's rim follows, and returns how like a turntable it is. */
static double judge(const Grid *grid, double diameter, DcPlate *plate)
{
    g_autoptr(GArray) rim = g_array_new(false, false, sizeof(DcVec3));
    for (int i = 0; i < grid->count; i++) {
        int x = grid->members[i] % grid->width, y = grid->members[i] / grid->width;
        for (int way = 0; way < 4; way++) {
            if (!drops_away(grid, plate, x, y, steps[way]))
                continue;
            DcVec3 point = dc_plate_hit(plate, (x + steps[way][0] / 2.0) * grid->step,
                                        (y + steps[way][1] / 2.0) * grid->step);
            g_array_append_val(rim, point);
        }
    }
    DcCircleSearch search = {diameter ? 0.42 * diameter : 0.06, diameter ? 0.58 * diameter : 0.4,
                             1.5 * tolerance_at(plate->centre)};
    DcCircle circle;
    double cover = dc_circle_find((DcVec3 *)rim->data, (int)rim->len, search, &circle);
    if (cover == 0)
        return 0;
    plate->centre = dc_plate_point(plate, (DcVec3){circle.x, circle.y, 0});
    plate->radius = circle.radius;
    double inside = 0, red = 0;
    for (int i = 0; i < grid->count; i++) {
        DcVec3 local = dc_plate_local(plate, grid->points[grid->members[i]]);
        size_t x = grid->members[i] % grid->width, y = grid->members[i] / grid->width;
        inside += hypot(local.x, local.y) < circle.radius + 2 * search.tolerance;
        red += dc_is_marker_red(grid->color->pixels + 3 * (y * grid->color->width + x) * grid->step);
    }
    bool has_markers = red >= 4 && red < 0.25 * grid->count;
    return pow(inside / grid->count, 4) * (cover + (has_markers ? 0.4 : 0));
}

/* Refits the plane without the rim, where readings bend. */
static void refine(const Grid *grid, DcPlate *plate)
{
    double reach = tolerance_at(plate->centre);
    for (int round = 0; round < 3; round++) {
        DcMoments moments = {0};
        double squares = 0;
        for (int i = 0; i < grid->width * grid->height; i++) {
            DcVec3 local = dc_plate_local(plate, grid->points[i]);
            if (fabs(local.z) < reach && hypot(local.x, local.y) < 0.93 * plate->radius) {
                dc_moments_add(&moments, grid->points[i]);
                squares += local.z * local.z;
            }
        }
        DcPlane plane;
        if (moments.count < MIN_POINTS || !dc_plane_of_moments(&moments, &plane))
            return;
        double radius = plate->radius;
        *plate = frame_on(grid, plane, plate->centre);
        plate->radius = radius;
        plate->noise = sqrt(squares / (double)moments.count);
        reach = CLAMP(3 * plate->noise, 0.0015, reach);
    }
}

static double try_seed(Grid *grid, int seed, double diameter, DcPlate *plate)
{
    static const double reaches[] = {0.03, 0.06, 0.12, 0.3, 1};
    DcPlane plane;
    if (grid->tried[seed] || !seed_plane(grid, seed, &plane))
        return 0;
    bool level = true;
    for (size_t i = 0; level && i < G_N_ELEMENTS(reaches); i++)
        level = grow(grid, seed, reaches[i], &plane);
    for (int i = 0; i < grid->count; i++)
        grid->tried[grid->members[i]] = true;
    if (!level || grid->count < MIN_POINTS)
        return 0;
    *plate = frame_on(grid, plane, grid->points[seed]);
    return judge(grid, diameter, plate);
}

bool dc_plate_find(const DcImage *color, const DcDepth *depth, DcIntrinsics camera, double diameter,
                   DcPlate *plate)
{
    int step = MAX(depth->width / GRID_WIDTH, 1), width = depth->width / step, height = depth->height / step;
    size_t area = (size_t)width * height + 1;
    g_autofree DcVec3 *points = g_new0(DcVec3, area);
    g_autofree int *stamps = g_new0(int, area), *members = g_new(int, area);
    g_autofree bool *tried = g_new0(bool, area);
    for (int i = 0; i < width * height; i++) {
        int x = i % width * step, y = i / width * step;
        uint16_t mm = depth->mm[(size_t)y * depth->width + x];
        if (dc_depth_is_reading(mm))
            points[i] = dc_back_project(camera, x, y, mm / 1e3);
    }
    Grid grid = {width, height, step, color, camera, points, stamps, tried, members, 0, 0};
    double best = least_score;
    for (int y = SEED_REACH; y < height - SEED_REACH; y += SEED_REACH) {
        for (int x = SEED_REACH; x < width - SEED_REACH; x += 2 * SEED_REACH) {
            DcPlate candidate;
            double score = try_seed(&grid, y * width + x, diameter, &candidate);
            if (score > best) {
                best = score;
                *plate = candidate;
            }
        }
    }
    if (best > least_score)
        refine(&grid, plate);
    return best > least_score;
}
