/* Vectors and 3x3 matrices, passed by value. */
#pragma once
#include <math.h>

typedef struct {
    double x, y, z;
} DcVec3;

typedef struct {
    double m[3][3]; /* m[row][column] */
} DcMat3;

#define DC_MAT3_IDENTITY ((DcMat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline DcVec3 dc_vec3_add(DcVec3 a, DcVec3 b)
{
    return (DcVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline DcVec3 dc_vec3_sub(DcVec3 a, DcVec3 b)
{
    return (DcVec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline DcVec3 dc_vec3_scale(DcVec3 a, double factor)
{
    return (DcVec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double dc_vec3_dot(DcVec3 a, DcVec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline DcVec3 dc_vec3_cross(DcVec3 a, DcVec3 b)
{
    return (DcVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dc_vec3_length(DcVec3 a)
{
    return sqrt(dc_vec3_dot(a, a));
}

static inline double dc_vec3_distance(DcVec3 a, DcVec3 b)
{
    return dc_vec3_length(dc_vec3_sub(a, b));
}

/* Of length 1; the zero vector stays zero. */
static inline DcVec3 dc_vec3_unit(DcVec3 a)
{
    double length = dc_vec3_length(a);
    return length > 0 ? dc_vec3_scale(a, 1 / length) : a;
}

static inline DcVec3 dc_mat3_row(DcMat3 a, int row)
{
    return (DcVec3){a.m[row][0], a.m[row][1], a.m[row][2]};
}

static inline DcVec3 dc_mat3_column(DcMat3 a, int column)
{
    return (DcVec3){a.m[0][column], a.m[1][column], a.m[2][column]};
}

static inline DcMat3 dc_mat3_from_columns(DcVec3 a, DcVec3 b, DcVec3 c)
{
    return (DcMat3){{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

static inline DcMat3 dc_mat3_transpose(DcMat3 a)
{
    return dc_mat3_from_columns(dc_mat3_row(a, 0), dc_mat3_row(a, 1), dc_mat3_row(a, 2));
}

static inline DcVec3 dc_mat3_apply(DcMat3 a, DcVec3 v)
{
    return (DcVec3){dc_vec3_dot(dc_mat3_row(a, 0), v), dc_vec3_dot(dc_mat3_row(a, 1), v),
                    dc_vec3_dot(dc_mat3_row(a, 2), v)};
}

static inline DcMat3 dc_mat3_multiply(DcMat3 a, DcMat3 b)
{
    return dc_mat3_from_columns(dc_mat3_apply(a, dc_mat3_column(b, 0)),
                                dc_mat3_apply(a, dc_mat3_column(b, 1)),
                                dc_mat3_apply(a, dc_mat3_column(b, 2)));
}

/* sum += a b^T */
static inline void dc_mat3_add_outer(DcMat3 *sum, DcVec3 a, DcVec3 b)
{
    const double left[] = {a.x, a.y, a.z};
    for (int row = 0; row < 3; row++) {
        sum->m[row][0] += left[row] * b.x;
        sum->m[row][1] += left[row] * b.y;
        sum->m[row][2] += left[row] * b.z;
    }
}
