/* Minimises the squared second differences along rows and columns, plus a little of the squared first
 * differences, with the readings held fixed. The minimum overshoots at depth edges, so each hole is then
 * clamped to the range of its rim. Holes within two pixels of each other form one linear system; the
 * systems are independent. */
#include "dataset-tools/inpaint/methods.h"
#include "dataset-tools/inpaint/solver.h"

#include <math.h>

static const double first_order_weight = 1e-4;

enum { MARGIN = 2 };

/* A cell of the grid holds a reading as its negative, so that sums need no test for the image's edge. */
enum { OUTSIDE = 0, UNVISITED = G_MAXINT, QUEUED = G_MAXINT - 1 };
/* Any other value is the pixel's place in its system, counted from 1. */

/* A sample's coefficients with those from two before it to two after it, along one axis. */
typedef double Couplings[5];

typedef struct {
    guint end; /* of its pixels in the system's list */
    int nearest, farthest;
} Hole;

typedef struct {
    int stride;
    int *grid; /* at pixel (0, 0); has a margin all round */
    Couplings *across, *down;
    DcPixel *pixels, *ordered;
    int count;
    GArray *holes, *tree;
} Work;

static Couplings *line_energy(int length)
{
    static const double second[] = {-1, 2, -1}, first[] = {-1, 1};
    Couplings *line = g_new0(Couplings, length);
    for (int start = 0; start < length; start++) {
        for (int i = 0; i < 3 && start + 2 < length; i++)
            for (int j = 0; j < 3; j++)
                line[start + i][2 + j - i] += second[i] * second[j];
        for (int i = 0; i < 2 && start + 1 < length; i++)
            for (int j = 0; j < 2; j++)
                line[start + i][2 + j - i] += first_order_weight * first[i] * first[j];
    }
    return line;
}

static int *cell_at(const Work *work, DcPixel pixel)
{
    return work->grid + pixel.y * work->stride + pixel.x;
}

static void equation_of(const void *data, int row, DcEquation *equation)
{
    const Work *work = data;
    DcPixel pixel = work->ordered[row];
    const int *cell = cell_at(work, pixel);
    const double *couplings[] = {work->across[pixel.x] + 2, work->down[pixel.y] + 2};
    double right_side = 0;
    int count = 0;
#pragma GCC unroll 8
    for (int n = 0; n < DC_STENCIL_NEIGHBOURS; n++) {
        int axis = n / 4, offset = n % 4 < 2 ? n % 4 - 2 : n % 4 - 1;
        int neighbour = cell[axis ? offset * work->stride : offset];
        right_side += couplings[axis][offset] * (neighbour & (neighbour >> 31));
        equation->columns[count] = neighbour - 1;
        equation->values[count] = couplings[axis][offset];
        count += neighbour - 1 > row;
    }
    equation->diagonal = couplings[0][0] + couplings[1][0];
    equation->right_side = right_side;
    equation->count = count;
}

static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static DcPixel step_from(DcPixel pixel, int direction, int length)
{
    return (DcPixel){(uint16_t)(pixel.x + length * steps[direction][0]),
                     (uint16_t)(pixel.y + length * steps[direction][1])};
}

static void gather_hole(Work *work, DcPixel seed)
{
    Hole hole = {.nearest = UINT16_MAX};
    DcPixel *pixels = work->pixels;
    int count = work->count;
    *cell_at(work, seed) = QUEUED;
    pixels[count++] = seed;
    for (int next = work->count; next < count; next++) {
        DcPixel pixel = pixels[next];
        int *cell = cell_at(work, pixel);
#pragma GCC unroll 4
        for (int d = 0; d < 4; d++) {
            int *neighbour = cell + steps[d][1] * work->stride + steps[d][0];
            if (*neighbour == UNVISITED) {
                *neighbour = QUEUED;
                pixels[count++] = step_from(pixel, d, 1);
            } else if (*neighbour < 0) {
                hole.nearest = MIN(hole.nearest, -*neighbour);
                hole.farthest = MAX(hole.farthest, -*neighbour);
            }
        }
    }
    hole.end = work->count = count;
    g_array_append_val(work->holes, hole);
}

static void gather_system(Work *work, DcPixel seed)
{
    work->count = 0;
    g_array_set_size(work->holes, 0);
    gather_hole(work, seed);
    for (int next = 0; next < work->count; next++) {
        DcPixel pixel = work->pixels[next];
        const int *cell = cell_at(work, pixel);
#pragma GCC unroll 4
        for (int d = 0; d < 4; d++)
            if (cell[2 * (steps[d][1] * work->stride + steps[d][0])] == UNVISITED)
                gather_hole(work, step_from(pixel, d, 2));
    }
}

static bool fill_system(Work *work, DcSolver *solver, DcDepth *depth, GError **error)
{
    memcpy(work->ordered, work->pixels, work->count * sizeof *work->pixels);
    dc_dissect(work->ordered, work->count, g_array_set_size(work->tree, 0));
    for (int i = 0; i < work->count; i++)
        *cell_at(work, work->ordered[i]) = i + 1;
    const double *solution =
        dc_solver_solve(solver, &(DcSystem){work->count, work->tree, equation_of, work}, error);
    if (!solution)
        return false;
    for (guint h = 0, i = 0; h < work->holes->len; h++) {
        for (Hole hole = g_array_index(work->holes, Hole, h); i < hole.end; i++) {
            DcPixel pixel = work->pixels[i];
            double mm = solution[*cell_at(work, pixel) - 1];
            depth->mm[pixel.y * depth->width + pixel.x] =
                (uint16_t)lrint(CLAMP(mm, hole.nearest, hole.farthest));
        }
    }
    return true;
}

bool dc_inpaint_curvature(DcDepth *depth, GError **error)
{
    int width = depth->width, height = depth->height, stride = width + MARGIN, missing = 0;
    g_autofree int *cells = g_new0(int, (size_t)stride *(height + 2 * MARGIN));
    int *grid = cells + MARGIN * stride;
    for (int y = 0; y < height; y++) {
        const uint16_t *row = depth->mm + y * width;
        for (int x = 0; x < width; x++) {
            grid[y * stride + x] = dc_depth_is_reading(row[x]) ? -row[x] : UNVISITED;
            missing += !dc_depth_is_reading(row[x]);
        }
    }

    g_autofree Couplings *across = line_energy(width), *down = line_energy(height);
    g_autofree DcPixel *pixels = g_new(DcPixel, missing), *ordered = g_new(DcPixel, missing);
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(Hole));
    g_autoptr(GArray) tree = g_array_new(false, false, sizeof(DcSeparator));
    g_autoptr(DcSolver) solver = dc_solver_new();
    Work work = {stride, grid, across, down, pixels, ordered, 0, holes, tree};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (grid[y * stride + x] != UNVISITED)
                continue;
            gather_system(&work, (DcPixel){(uint16_t)x, (uint16_t)y});
            if (!fill_system(&work, solver, depth, error))
                return false;
        }
    }
    return true;
}
