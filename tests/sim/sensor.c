#include "tests/sim/sensor.h"

#include "lib/core/random.h"

DcSimCamera dc_sim_kinect(int width, int height, DcPose pose)
{
    /* A Kinect measures eighths of a pixel of disparity, at a focal length of 580 and 7.5 cm apart. */
    const double step = 1 / (8 * 580 * 0.075), focal = 525.0 * width / 640;
    return (DcSimCamera){
        .pose = pose,
        .intrinsics = {focal, focal, (width - 1) / 2.0, (height - 1) / 2.0},
        .width = width,
        .height = height,
        .samples = 1,
        .sensor = {0.075, step, step * 0.4, 0.45, 8, 0.35, 1.2},
    };
}

static bool is_at_edge(const DcSimCamera *camera, const float *depth, int u, int v)
{
    double jump = 0.05 * *depth;
    return (u > 0 && depth[-1] - *depth > jump) || (u + 1 < camera->width && depth[1] - *depth > jump) ||
           (v > 0 && depth[-camera->width] - *depth > jump) ||
           (v + 1 < camera->height && depth[camera->width] - *depth > jump);
}

/* The sensor matches patches of dots, so neighbouring pixels share much of their error. */
static uint16_t reading(const DcSimSensor *sensor, double z, double shared_error, DcRandom *random)
{
    double error = 0.8 * shared_error + 0.6 * dc_sim_quick_normal(dc_random_next(random));
    double disparity = 1 / z + sensor->disparity_noise * error;
    if (sensor->disparity_step > 0)
        disparity = rint(disparity / sensor->disparity_step) * sensor->disparity_step;
    return disparity > 1 / 65.0 ? (uint16_t)lrint(1000 / disparity) : 0;
}

DcDepth *dc_sim_sense(const DcSimCamera *camera, const float *true_depth, const float *loss, uint64_t seed)
{
    const DcSimSensor *sensor = &camera->sensor;
    DcDepth *depth = dc_depth_new(camera->width, camera->height);
    DcRandom random = dc_random_stream(seed, 1);
    uint32_t noise_seed = (uint32_t)dc_random_next(&random);
    for (int v = 0; v < camera->height; v++) {
        /* Going left, a point is in shadow until the projector sees past all that came before. */
        double horizon = INFINITY;
        for (int u = camera->width - 1; u >= 0; u--) {
            size_t pixel = (size_t)v * (size_t)camera->width + (size_t)u;
            double z = true_depth[pixel], column = u - camera->intrinsics.fx * sensor->baseline / z;
            if (column > horizon)
                continue;
            horizon = column;
            if (z == INFINITY || z < sensor->near || (sensor->far > 0 && z > sensor->far))
                continue;
            double lost = MAX(loss[pixel], is_at_edge(camera, &true_depth[pixel], u, v) * sensor->dropouts);
            if (lost > 0 && dc_sim_noise(u / 5.0, v / 5.0, noise_seed + 1) < lost)
                continue;
            double shared_error = (dc_sim_noise(u / 4.0, v / 4.0, noise_seed) - 0.5) * 4.6;
            depth->mm[pixel] = reading(sensor, z, shared_error, &random);
        }
    }
    return depth;
}
