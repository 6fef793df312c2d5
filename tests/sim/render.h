/* Takes synthetic colour and depth pictures of a scene, with the exact truth beside them.
 * A rendering uses one thread and only reads the scene, so frames may be rendered side by side. */
#pragma once
#include "lib/camera/intrinsics.h"
#include "lib/image/image.h"
#include "tests/sim/scene.h"

/* A structured-light depth sensor. All zeros is a perfect one. */
typedef struct {
    double baseline;        /* metres to the projector, on the right, whose shadows have no reading */
    double disparity_step;  /* in 1/m: readings are whole multiples of it */
    double disparity_noise; /* its standard deviation, in 1/m */
    double near, far;       /* the range, in metres; a `far` of 0 has no limit */
    double dropouts;        /* 0 to 1: the loss at edges and on surfaces seen edge-on */
    double color_noise;     /* standard deviation, of 255 */
} DcSimSensor;

typedef struct {
    DcPose pose; /* in the world; see dc_sim_look_at */
    DcIntrinsics intrinsics;
    int width, height;
    int samples; /* of colour for each pixel: 1 is quick, 4 is smooth */
    DcSimSensor sensor;
} DcSimCamera;

/* A Kinect's field of view and faults at any size of picture, with one sample. */
DcSimCamera dc_sim_kinect(int width, int height, DcPose pose);

/* How one object shows in a frame. */
typedef struct {
    int pixels;       /* where it is the nearest thing; 0 if it is hidden or out of view */
    int whole_pixels; /* what it would cover with nothing in front of it */
    DcBox box;        /* round the visible pixels */
    bool truncated;   /* the box touches the picture's edge */
} DcSimSighting;

typedef struct {
    DcImage *color;
    DcDepth *depth;           /* as the sensor reads it, registered to the colour */
    float *true_depth;        /* metres along the optical axis; infinity where there is nothing */
    uint16_t *objects;        /* the id at each pixel's centre; 0 where there is nothing */
    DcSimSighting *sightings; /* by object id */
} DcSimFrame;

/* `seed` decides the noise. */
DcSimFrame *dc_sim_render(const DcSimScene *scene, const DcSimCamera *camera, uint64_t seed);
void dc_sim_frame_free(DcSimFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSimFrame, dc_sim_frame_free)
