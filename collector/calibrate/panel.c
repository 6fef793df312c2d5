/* Raw values are linear in inverse distance, so a plane in space is a plane in (u, v, raw) too. */
#include "collector/calibrate/panel.h"

#include "lib/geometry/plane.h"
#include "lib/geometry/projection.h"

enum { PATCH = 8, LEAST_PATCHES = 6, NO_READING = 2047, ROUNDS = 3 };
static const double raw_tolerance = 2.5;
/* Metres past the board. Farther out, a panel may be warped and a wall may not be the board's plane. */
static const double reach = 0.4;

typedef struct {
    DcVec3 mean; /* u, v, raw */
    bool whole, on_board, near, taken;
} Cell;

static Cell measure_cell(const DcDepth *raw, int left, int top)
{
    Cell cell = {.mean = {left + (PATCH - 1) / 2.0, top + (PATCH - 1) / 2.0, 0}, .whole = true};
    for (int y = top; y < top + PATCH; y++) {
        for (int x = left; x < left + PATCH; x++) {
            uint16_t value = raw->mm[y * raw->width + x];
            cell.whole &= value > 0 && value < NO_READING;
            cell.mean.z += (double)value / (PATCH * PATCH);
        }
    }
    return cell;
}

static void locate_cell(Cell *cell, const DcLens *lens, DcBoard board, DcPose camera)
{
    DcVec3 ray =
        dc_mat3_apply(camera.rotation, dc_back_project(lens->intrinsics, cell->mean.x, cell->mean.y, 1));
    double distance = -camera.translation.z / ray.z;
    DcVec3 hit = dc_vec3_add(camera.translation, dc_vec3_scale(ray, distance)),
           corner = dc_board_point(board, 0);
    double outside = fmax(fabs(hit.x) + corner.x, fabs(hit.y) + corner.y);
    cell->near = cell->whole && distance > 0 && outside < reach;
    cell->on_board = cell->near && outside < board.square / 2;
}

static bool fits(const Cell *cell, DcPlane plane)
{
    return cell->near && fabs(dc_plane_distance(plane, cell->mean) / plane.normal.z) < raw_tolerance;
}

/* `cells` has a border of unused ones. */
static DcMoments spread(Cell *cells, int columns, int count, DcPlane plane)
{
    g_autofree int *queue = g_new(int, count);
    int length = 0;
    for (int i = 0; i < count; i++) {
        cells[i].taken = cells[i].on_board && fits(&cells[i], plane);
        if (cells[i].taken)
            queue[length++] = i;
    }
    DcMoments moments = {0};
    for (int next = 0; next < length; next++) {
        dc_moments_add(&moments, cells[queue[next]].mean);
        for (int side = 0; side < 4; side++) {
            int i = queue[next] + (int[]){-1, 1, -columns, columns}[side];
            if (!cells[i].taken && fits(&cells[i], plane)) {
                cells[i].taken = true;
                queue[length++] = i;
            }
        }
    }
    return moments;
}

static bool plane_of_board(const Cell *cells, int count, DcPlane *plane)
{
    g_autofree DcVec3 *points = g_new(DcVec3, count);
    size_t found = 0;
    for (int i = 0; i < count; i++)
        if (cells[i].on_board)
            points[found++] = cells[i].mean;
    DcPlaneSearch search = {.tolerance = raw_tolerance, .trials = 40, .seed = 1};
    return found >= LEAST_PATCHES && 4 * dc_plane_ransac(points, found, search, plane) >= 3 * found;
}

GArray *dc_panel_find(const DcDepth *raw, const DcCalibration *guess, DcBoard board, DcPose pose)
{
    int columns = raw->width / PATCH + 2, rows = raw->height / PATCH + 2, count = columns * rows;
    g_autofree Cell *cells = g_new0(Cell, count);
    DcPose camera = dc_pose_inverse(pose);
    for (int y = 1; y < rows - 1; y++) {
        for (int x = 1; x < columns - 1; x++) {
            cells[y * columns + x] = measure_cell(raw, (x - 1) * PATCH, (y - 1) * PATCH);
            locate_cell(&cells[y * columns + x], &guess->depth, board, camera);
        }
    }
    GArray *patches = g_array_new(false, false, sizeof(DcPatch));
    DcPlane plane;
    if (!plane_of_board(cells, count, &plane))
        return patches;
    DcMoments moments = {0};
    for (int round = 0; round < ROUNDS; round++) {
        moments = spread(cells, columns, count, plane);
        if (!dc_plane_of_moments(&moments, &plane))
            return patches;
    }
    /* Patches on the rim may mix in what lies behind. */
    size_t seen = 0, stride = moments.count / DC_MAX_PATCHES + 1;
    for (const Cell *c = cells; c < cells + count; c++)
        if (c->taken && c[-1].taken && c[1].taken && c[-columns].taken && c[columns].taken &&
            seen++ % stride == 0)
            g_array_append_vals(patches, &(DcPatch){c->mean.x, c->mean.y, c->mean.z}, 1);
    return patches->len >= LEAST_PATCHES ? patches : g_array_set_size(patches, 0);
}
