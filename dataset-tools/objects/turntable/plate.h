/* The turntable's plate, in the camera's frame. Lengths are in metres. */
#pragma once
#include "lib/geometry/projection.h"
#include "lib/image/image.h"

typedef struct {
    DcIntrinsics camera;
    DcVec3 centre;
    DcVec3 right, away, up; /* the plate's own x, y and z */
    double radius;
    double noise; /* the deviation of readings from its plane */
} DcPlate;

/* Of all level, round surfaces, the one with the most rim that drops away, and with red on it. `diameter` is
 * 0 where it is not known. False if there is none. */
bool dc_plate_find(const DcImage *color, const DcDepth *depth, DcIntrinsics camera, double diameter,
                   DcPlate *plate);

static inline DcVec3 dc_plate_local(const DcPlate *plate, DcVec3 point)
{
    DcVec3 offset = dc_vec3_sub(point, plate->centre);
    return (DcVec3){dc_vec3_dot(offset, plate->right), dc_vec3_dot(offset, plate->away),
                    dc_vec3_dot(offset, plate->up)};
}

static inline DcVec3 dc_plate_point(const DcPlate *plate, DcVec3 local)
{
    return dc_vec3_add(plate->centre,
                       dc_mat3_apply(dc_mat3_from_columns(plate->right, plate->away, plate->up), local));
}

/* A point of the plate's own frame after a turn. */
static inline DcVec3 dc_plate_turned(DcVec3 local, double cosine, double sine)
{
    return (DcVec3){cosine * local.x - sine * local.y, sine * local.x + cosine * local.y, local.z};
}

/* The depth at which a pixel's ray meets the plate's plane; very far if it does not. */
static inline double dc_plate_depth_at(const DcPlate *plate, double u, double v)
{
    double slope = dc_vec3_dot(plate->up, dc_back_project(plate->camera, u, v, 1));
    return dc_vec3_dot(plate->up, plate->centre) / MIN(slope, -1e-6);
}

/* That point, in the plate's own frame. */
static inline DcVec3 dc_plate_hit(const DcPlate *plate, double u, double v)
{
    return dc_plate_local(plate, dc_back_project(plate->camera, u, v, dc_plate_depth_at(plate, u, v)));
}

static inline double dc_plate_camera_height(const DcPlate *plate)
{
    return -dc_vec3_dot(plate->up, plate->centre);
}

/* Degrees above the plate's horizon. */
static inline double dc_plate_camera_elevation(const DcPlate *plate)
{
    return asin(dc_plate_camera_height(plate) / dc_vec3_length(plate->centre)) * 180 / M_PI;
}

/* The red of the markers: wood and a warm lamp fall short of it. */
static inline bool dc_is_marker_red(const uint8_t *rgb)
{
    return rgb[0] > 50 && 3 * MAX(rgb[1], rgb[2]) < 2 * rgb[0];
}
