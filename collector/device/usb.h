/* What the kernel shows of Kinects on the USB buses, read without opening them. */
#pragma once
#include "lib/core/error.h"

typedef struct {
    const char *model;   /* NULL without a camera */
    int cameras;         /* of a Kinect v1 */
    bool has_other_part; /* its motor, microphones or hub */
    bool has_version_2;
    bool is_denied;         /* this user may not open a camera */
    bool has_webcam_driver; /* the kernel's gspca_kinect holds a camera */
} DcUsb;

DcUsb dc_usb_scan(void);

/* Writes the rules that let the person at the computer open every model. Returns the file's path. */
char *dc_usb_install_rules(GError **error);
