#include "lib/core/random.h"
#include "lib/geometry/linear.h"
#include "lib/geometry/plane.h"
#include "lib/geometry/pose.h"
#include "lib/geometry/projection.h"

#include <glib.h>

static DcVec3 random_vector(DcRandom *random)
{
    return (DcVec3){dc_random_normal(random), dc_random_normal(random), dc_random_normal(random)};
}

static void assert_near(DcVec3 a, DcVec3 b, double tolerance)
{
    g_assert_cmpfloat(dc_vec3_distance(a, b), <=, tolerance);
}

static void test_rotations(void)
{
    assert_near(dc_mat3_apply(dc_rotation_from_vector((DcVec3){0, 0, M_PI / 2}), (DcVec3){1, 0, 0}),
                (DcVec3){0, 1, 0}, 1e-15);
    DcRandom random = {1};
    const double angles[] = {0, 1e-9, 0.3, 2, M_PI - 1e-7};
    for (int i = 0; i < 500; i++) {
        DcVec3 vector = dc_vec3_scale(dc_vec3_unit(random_vector(&random)), angles[i % G_N_ELEMENTS(angles)]);
        DcMat3 rotation = dc_rotation_from_vector(vector);
        assert_near(dc_rotation_to_vector(rotation), vector, 1e-12);
        assert_near(dc_rotation_to_vector(dc_rotation_nearest(rotation)), vector, 1e-12);
    }
}

static void test_pose_fit(void)
{
    DcRandom random = {2};
    for (int trial = 0; trial < 200; trial++) {
        DcPose pose = {dc_rotation_from_vector(random_vector(&random)), random_vector(&random)};
        DcVec3 from[8], to[8];
        size_t count = 3 + trial % 6;
        for (size_t i = 0; i < count; i++) {
            from[i] = random_vector(&random);
            to[i] = dc_pose_apply(pose, from[i]);
        }
        DcPose error = dc_pose_between(pose, dc_pose_fit(from, to, count));
        g_assert_cmpfloat(dc_rotation_angle(error.rotation) + dc_vec3_length(error.translation), <, 1e-9);
    }
}

static void test_camera(void)
{
    DcIntrinsics camera = {525, 520, 319.5, 239.5};
    DcPose pose = dc_pose_look_at((DcVec3){0, -2, 0}, (DcVec3){0, 0, 0}, (DcVec3){0, 0, 1});
    DcVec3 seen = dc_pose_apply(dc_pose_inverse(pose), (DcVec3){0.4, 0, 0.2});
    double u, v;
    dc_project(camera, seen, &u, &v);
    assert_near((DcVec3){u, v, seen.z}, (DcVec3){424.5, 187.5, 2}, 1e-12);
    assert_near(dc_back_project(camera, u, v, 2), seen, 1e-12);
}

static void test_linear(void)
{
    enum { N = 7 };
    DcRandom random = {3};
    double root[N][N], a[N][N] = {0}, copy[N][N], b[N] = {0}, values[N], vectors[N][N];
    for (int i = 0; i < N * N; i++)
        root[i / N][i % N] = dc_random_normal(&random);
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            for (int k = 0; k < N; k++)
                a[i][j] += root[i][k] * root[j][k];
            b[i] += a[i][j] * j;
        }
    }
    g_assert_true(dc_cholesky_solve(N, memcpy(copy, a, sizeof a), b));
    dc_symmetric_eigen(N, memcpy(copy, a, sizeof a), values, &vectors[0][0]);
    for (int i = 0; i < N; i++) {
        g_assert_cmpfloat_with_epsilon(b[i], i, 1e-8);
        g_assert_true(i == 0 || values[i - 1] <= values[i]);
        for (int j = 0; j < N; j++) {
            double rebuilt = 0;
            for (int k = 0; k < N; k++)
                rebuilt += values[k] * vectors[k][i] * vectors[k][j];
            g_assert_cmpfloat_with_epsilon(rebuilt, a[i][j], 1e-11);
        }
    }
    g_assert_false(dc_cholesky_factor(2, (double[]){1, 2, 2, 1}));
}

static void test_planes(void)
{
    DcRandom random = {4};
    DcVec3 points[900]; /* a wall, a smaller floor, and clutter */
    for (int i = 0; i < 900; i++) {
        points[i] = random_vector(&random);
        if (i < 500)
            points[i].z = 2 + 0.001 * points[i].z;
        else if (i < 800)
            points[i].y = 1;
    }
    DcPlane plane;
    DcPlaneSearch search = {.tolerance = 0.005, .trials = 300};
    g_assert_cmpuint(dc_plane_ransac(points, 900, search, &plane), >=, 500);
    assert_near(plane.normal, (DcVec3){0, 0, -1}, 1e-3);
    g_assert_cmpfloat_with_epsilon(plane.offset, 2, 1e-3);

    search.axis = (DcVec3){0, 1, 0};
    search.max_tilt = 0.3;
    g_assert_cmpuint(dc_plane_ransac(points, 900, search, &plane), >=, 300);
    assert_near(plane.normal, (DcVec3){0, -1, 0}, 1e-3);
    DcMoments line = {0};
    for (int i = 1; i <= 3; i++)
        dc_moments_add(&line, (DcVec3){i, i, i});
    g_assert_false(dc_plane_of_moments(&line, &plane));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/geometry/rotations", test_rotations);
    g_test_add_func("/geometry/pose-fit", test_pose_fit);
    g_test_add_func("/geometry/camera", test_camera);
    g_test_add_func("/geometry/linear", test_linear);
    g_test_add_func("/geometry/planes", test_planes);
    return g_test_run();
}
