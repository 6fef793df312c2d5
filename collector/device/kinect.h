/* One open Kinect: the only file that calls libfreenect. Use it from one thread, one camera at a time. */
#pragma once
#include "collector/device/pairing.h"

typedef struct DcKinect DcKinect;

/* NULL if that fails. Until the camera is closed, `log` keeps the library's latest messages, for
 * dc_trouble_find(). */
DcKinect *dc_kinect_open(int index, GString *log);
void dc_kinect_close(DcKinect *kinect);

/* Starts both streams. From now on any call may feed `pairing`, this one included: the library handles
 * arriving frames while it waits for the camera's answers. */
bool dc_kinect_start(DcKinect *kinect, DcPairing *pairing);

/* Handles what has arrived, waiting a moment at most. False once the camera is gone or the recording over. */
bool dc_kinect_pump(DcKinect *kinect);

/* False where the library gives no registration. */
bool dc_kinect_factory(DcKinect *kinect, DcFactory *factory);

enum { DC_KINECT_MAX_TILT = 27 };

/* Degrees above the horizon, or NAN where the motor cannot be used. */
double dc_kinect_tilt(DcKinect *kinect);
void dc_kinect_set_tilt(DcKinect *kinect, double degrees);
