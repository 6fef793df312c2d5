/* Training pictures for a detector from turntable views (Lai, section VI). A crop has a white plate round it
 * and one distance, so views are cut out by their masks and stood on the level surfaces of background
 * pictures, at the size that the distance there gives them. Views of other classes go in too, as negatives.
 */
#pragma once
#include "dataset-tools/objects/views.h"

typedef struct {
    DcDataset *dataset; /* with a box for each view that shows one of the classes */
    char *folder;       /* temporary: it holds the pictures */
} DcCollages;

/* `classes` has categories or instances between commas; `backgrounds` is a NULL-ended list of datasets or
 * folders of pictures. */
bool dc_collages_make(DcCollages *collages, const char *objects, const char *classes,
                      char *const *backgrounds, uint64_t seed, GError **error);
void dc_collages_clear(DcCollages *collages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcCollages, dc_collages_clear)

typedef struct {
    DcImage *color;
    DcDepth *depth; /* may be NULL */
    DcIntrinsics camera;
    GArray *taken; /* of DcBox: places that must stay as they are */
} DcCanvas;

/* Adds the view's box to `taken`. False if it has no depth or there is no room. */
bool dc_canvas_paste(DcCanvas *canvas, const DcCrop *crop, double focal_length, uint64_t seed);
