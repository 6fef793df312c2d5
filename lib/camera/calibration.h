/* All that is known of one RGB-D camera. A plain value: copy it freely. Each part says where it came from. */
#pragma once
#include "lib/camera/factory.h"
#include "lib/camera/lens.h"

/* From the depth camera's raw values to distance. */
typedef struct {
    DcOrigin origin;
    bool is_mm;    /* raw values are millimetres already, and c0 and c1 are unused */
    double c0, c1; /* metres = 1 / (c0 + c1 * raw) */
} DcDisparity;

/* X_colour = rotation * X_depth + translation. */
typedef struct {
    DcOrigin origin;
    double rotation[9];    /* row by row */
    double translation[3]; /* metres; x is about -0.025 on a Kinect */
} DcCameraPose;

typedef struct {
    DcLens color, depth;
    DcDisparity disparity;
    DcCameraPose pose;
    /* Used in place of `disparity`, and of `pose` with both lenses, where their origin is the factory;
     * their numbers then only approximate it. */
    DcFactory factory;
    char serial[17]; /* of the unit, where an imported file names it; not part of our own file */
} DcCalibration;

enum { DC_CALIBRATION_MAX_BYTES = 1 << 20 };

/* A typical Kinect v1. */
DcCalibration dc_calibration_nominal(void);
/* The colour lens stays nominal: the factory does not give it. */
DcCalibration dc_calibration_from_factory(const DcFactory *factory);

/* Takes from `better` the parts that are not nominal. */
void dc_calibration_merge(DcCalibration *calibration, const DcCalibration *better);

/* Whether both name a serial number, and not the same. */
bool dc_calibration_is_of_other_unit(const DcCalibration *calibration, const DcCalibration *other);

/* The origin of the alignment of depth to colour: what an image's `calibration` column says. */
static inline DcOrigin dc_calibration_origin(const DcCalibration *calibration)
{
    return calibration->pose.origin;
}

/* Such as "factory alignment, nominal colour lens". Free with g_free. */
char *dc_calibration_describe(const DcCalibration *calibration);

/* Millimetres for a raw value; 0 for no reading. */
uint16_t dc_calibration_mm(const DcCalibration *calibration, uint16_t raw);

/* The file of schemas/calibration.schema.json. It holds no serial number. Reading applies
 * dc_calibration_check(); `name` stands in messages. */
json_t *dc_calibration_to_json(const DcCalibration *calibration);
bool dc_calibration_from_json(const json_t *json, const char *name, DcCalibration *calibration,
                              GError **error);
bool dc_calibration_load(const char *path, DcCalibration *calibration, GError **error);
bool dc_calibration_save(const DcCalibration *calibration, const char *path, DcWriteFlags flags,
                         GError **error);

/* Refuses what cannot be true of any camera. */
bool dc_calibration_check(const DcCalibration *calibration, GError **error);
/* Also refuses what cannot be true of a Kinect v1, with the likely cause. */
bool dc_calibration_check_kinect(const DcCalibration *calibration, GError **error);
/* Why a calibration that passes may still be poor for a Kinect v1, or NULL. Free with g_free. */
char *dc_calibration_doubt(const DcCalibration *calibration);
