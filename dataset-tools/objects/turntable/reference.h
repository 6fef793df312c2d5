/* Giving the objects of a category one zero: the turn that makes an object's views most like those of a
 * reference, in outline, relief and pattern. */
#pragma once
#include "dataset-tools/objects/views.h"

enum { DC_LOOK_SIDE = 16, DC_LOOK_LENGTH = 3 * DC_LOOK_SIDE * DC_LOOK_SIDE };

typedef struct {
    double angle; /* radians */
    float values[DC_LOOK_LENGTH];
} DcLook;

void dc_look_of_crop(const DcCrop *crop, DcLook *look);

/* The looks (DcLook) of the video that the view at `path` belongs to, turned so that this view is at zero. */
GArray *dc_reference_of_view(const char *path, GError **error);

/* The looks of a video with poses in a category's folder, at the height `video` if there is one. The array is
 * empty if there is none; else `*name` is set to one of its views. */
GArray *dc_reference_of_category(const char *folder, int video, char **name, GError **error);

/* What to add to the angles of `looks`. Changes the values in both arrays. */
double dc_reference_offset(GArray *looks, GArray *reference);
