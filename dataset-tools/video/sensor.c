#include "dataset-tools/video/sensor.h"

bool dc_sensor_sees_ball(const DcSensor *sensor, DcPoint centre, float radius)
{
    radius += sqrtf(dc_point_dot(sensor->sweep, sensor->sweep)) * fabsf(centre.z);
    const DcPoint inwards[] = {{sensor->fx, 0, sensor->cx + 1},
                               {-sensor->fx, 0, (float)sensor->width - sensor->cx},
                               {0, sensor->fy, sensor->cy + 1},
                               {0, -sensor->fy, (float)sensor->height - sensor->cy}};
    for (size_t i = 0; i < G_N_ELEMENTS(inwards); i++)
        if (dc_point_dot(dc_point_unit(inwards[i]), centre) < -radius)
            return false;
    return centre.z > -radius;
}

DcSensor dc_sensor_reduced(const DcSensor *sensor, int factor)
{
    DcSensor reduced = *sensor;
    reduced.width /= factor;
    reduced.height /= factor;
    reduced.fx /= (float)factor;
    reduced.fy /= (float)factor;
    reduced.cx = (sensor->cx + 0.5f) / (float)factor - 0.5f;
    reduced.cy = (sensor->cy + 0.5f) / (float)factor - 0.5f;
    return reduced;
}

int dc_sensor_factor_for(const DcSensor *sensor, int side)
{
    return (MAX(sensor->width, sensor->height) + side - 1) / side;
}
