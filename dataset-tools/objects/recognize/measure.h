/* What is measured on one view, before anything is learned: it is the same in every trial. Only pixels under
 * the mask take part. */
#pragma once
#include "dataset-tools/objects/recognize/matrix.h"
#include "dataset-tools/objects/views.h"

enum {
    DC_SPIN_SIDE = 16,
    DC_SHAPE_CELLS = 27, /* 3x3x3 */
    DC_SIFT_LENGTH = 128,
    DC_SIFT_CELLS = 5, /* the whole, and 2x2 */
    DC_MATCH_LENGTH = 1000,
    DC_TEXTURE_PIXELS = 384,
    DC_TEXTURE_FILTERS = 10,
    DC_HISTOGRAM_BINS = 208,
    DC_MOMENTS = 6,
};

/* A cell's match-kernel feature, in a byte a value: 45,000 views take 1.4 GB. */
typedef struct {
    float scale;
    int8_t values[DC_MATCH_LENGTH];
} DcMatchCell;

typedef struct {
    float histogram[DC_HISTOGRAM_BINS], moments[DC_MOMENTS];
} DcColors;

typedef struct {
    DcMatchCell shape[DC_SHAPE_CELLS], sift[DC_SIFT_CELLS];
    float extents[3]; /* logarithms, longest axis first */
    int8_t texture[DC_TEXTURE_PIXELS][DC_TEXTURE_FILTERS];
    DcColors colors;
    DcColors relit; /* as under another lamp, drawn at random: what training sees */
    bool has_shape, has_pixels;
} DcMeasures;

/* Fills `measures[i]` for each view of `views` (int), on all cores. */
DcMeasures *dc_measure_views(const DcObjectSet *set, const GArray *views, GError **error);

/* Local descriptors, and how much each counts in each cell. Both are NULL if there are none. */
typedef struct {
    DcMatrix *descriptors; /* one a row */
    DcMatrix *shares;      /* cells by descriptors */
} DcBag;

DcBag dc_measure_shape(const DcCrop *crop, DcIntrinsics camera, DcMeasures *measures);
/* The mask must not be empty. */
DcBag dc_measure_appearance(const DcCrop *crop, DcMeasures *measures);
void dc_measure_color(const DcCrop *crop, uint64_t seed, DcMeasures *measures);
