/* From a view's measures to its feature vector, by principal components and textons that are learned from
 * training views. Each block of the vector is centred, and scaled to a total variance of 1. */
#pragma once
#include "dataset-tools/objects/recognize/measure.h"

typedef enum {
    DC_BLOCK_SPIN,
    DC_BLOCK_EXTENTS,
    DC_BLOCK_SIFT,
    DC_BLOCK_TEXTONS,
    DC_BLOCK_HISTOGRAM,
    DC_BLOCK_MOMENTS,
    DC_BLOCK_COUNT,
} DcBlock;

enum { DC_SPIN_COMPONENTS = 100, DC_SIFT_COMPONENTS = 300, DC_TEXTONS = 64 };

extern const char *const dc_block_names[DC_BLOCK_COUNT];
extern const int dc_block_lengths[DC_BLOCK_COUNT];
/* Each block starts at a multiple of DC_ROW_UNIT. DC_BLOCK_COUNT gives the vector's length. */
int dc_block_start(DcBlock block);

typedef struct {
    DcMatrix *spin_basis, *sift_basis, *textons;
    DcMatrix *standard; /* the mean of each value, and below it the factor */
} DcEncoder;

void dc_encoder_clear(DcEncoder *encoder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcEncoder, dc_encoder_clear)

/* Learns from `measures[rows[i]]`, and returns the features of those views. */
DcMatrix *dc_encoder_fit(DcEncoder *encoder, const DcMeasures *measures, const int *rows, int count);
/* A view without depth gets the mean shape. */
DcMatrix *dc_encode(const DcEncoder *encoder, const DcMeasures *measures, const int *rows, int count);

/* The blocks of nonzero weight, scaled so that each one's variance is its weight, and a last column of ones.
 */
DcMatrix *dc_features_weigh(const DcMatrix *features, const float weights[DC_BLOCK_COUNT]);
int dc_weighed_length(const float weights[DC_BLOCK_COUNT]);
