#include "dataset-tools/detect/ground.h"

#include <math.h>
#include <stdlib.h>

static const float chest_height = 1.35f;
/* A level surface nearer below the camera than this is a table. */
static const float lowest_camera = 0.95f;

typedef struct {
    float normal[3], position[3];
} Point;

DcRays dc_rays_of_row(DcIntrinsics camera, double factor, int y)
{
    double centre = (factor - 1) / 2;
    return (DcRays){(float)((centre - camera.cx) / camera.fx), (float)(factor / camera.fx),
                    (float)((y * factor + centre - camera.cy) / camera.fy), (float)(factor / camera.fy)};
}

static float dot3(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static Point *points_of(const DcPlanes *depth, DcIntrinsics camera, double factor)
{
    g_autoptr(DcSurface) surface = dc_surface_new(depth);
    int room = dc_row_room(depth->width);
    g_autofree float *normals = g_new(float, (size_t)3 * room);
    Point *points = g_new(Point, (size_t)depth->width * depth->height), *point = points;
    for (int y = 0; y < depth->height; y++) {
        const float *rows[3];
        dc_surface_rows(surface, y, rows);
        DcRays rays = dc_rays_of_row(camera, factor, y);
        dc_detect_kernels()->normal_row(rows, rays, depth->width, normals, room);
        for (int x = 0; x < depth->width; x++) {
            float z = rows[1][x];
            *point++ = (Point){{normals[x], normals[room + x], normals[2 * room + x]},
                               {(rays.x + (float)x * rays.x_step) * z, rays.y * z, z}};
        }
    }
    return points;
}

/* Turns `up` to lie along the normals that are within `degrees` of it, and across those that are as near to
 * level: the leading eigenvector of their scatter, the second kind counted negative. */
static void refine_up(const Point *points, size_t count, double degrees, float up[3])
{
    float along = (float)cos(degrees * G_PI / 180), across = (float)sin(degrees * G_PI / 180);
    float scatter[3][3] = {0}, used = 1;
    for (size_t i = 0; i < count; i += 2) {
        const float *normal = points[i].normal;
        float cosine = fabsf(dot3(normal, up)), sign = (float)((cosine > along) - (cosine < across));
        used += fabsf(sign);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                scatter[row][column] += sign * normal[row] * normal[column];
    }
    /* Few steps, so that a direction that the scene leaves open, as before a bare wall, stays as it was. */
    for (int step = 0; step < 8; step++) {
        float next[3];
        for (int row = 0; row < 3; row++)
            next[row] = up[row] + dot3(scatter[row], up) / used;
        float length = sqrtf(dot3(next, next));
        for (int row = 0; row < 3; row++)
            up[row] = next[row] / length;
    }
}

static void find_floor(const Point *points, size_t count, DcGround *ground)
{
    enum { BINS = 200, BAND = 8 };
    const float bin_size = 0.02f;
    size_t all[BINS] = {0}, level[BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        float drop = -dot3(points[i].position, ground->up) / bin_size;
        int bin = (int)CLAMP(drop, 0, BINS - 1);
        all[bin]++;
        level[bin] += dot3(points[i].normal, ground->up) > 0.9f;
    }
    int lowest = BINS - 1;
    for (size_t below = all[lowest]; lowest > 0 && below < count / 100;)
        below += all[--lowest];

    double mass = 0, moment = 0;
    for (int bin = MAX(lowest - BAND, 0); bin < MIN(lowest + BAND, BINS); bin++) {
        mass += (double)level[bin];
        moment += (double)level[bin] * (bin + 0.5) * bin_size;
    }
    ground->floor_seen = mass > (double)count / 200 && moment / mass > lowest_camera;
    ground->height =
        ground->floor_seen ? (float)(moment / mass) : MAX((float)lowest * bin_size, chest_height);
}

DcGround dc_ground_find(const DcPlanes *depth, DcIntrinsics camera, double factor)
{
    g_autofree Point *points = points_of(depth, camera, factor);
    size_t count = (size_t)depth->width * depth->height;
    DcGround ground = {.up = {0, -1, 0}};
    for (int round = 0; round < 8; round++)
        refine_up(points, count, round < 4 ? 45 : 15, ground.up);
    find_floor(points, count, &ground);
    return ground;
}
