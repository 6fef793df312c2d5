#include "dataset-tools/objects/recognize/encoder.h"

#include "lib/core/parallel.h"
#include "lib/core/random.h"

enum { MAX_SAMPLES = 8192, BATCH = 12, TEXTON_SAMPLES = 4096, TEXTON_ROUNDS = 8 };

const char *const dc_block_names[] = {"spin_images", "extents", "sift", "textons", "histogram", "moments"};
const int dc_block_lengths[] = {DC_SHAPE_CELLS * DC_SPIN_COMPONENTS,
                                3,
                                DC_SIFT_CELLS *DC_SIFT_COMPONENTS,
                                DC_TEXTONS,
                                DC_HISTOGRAM_BINS,
                                DC_MOMENTS};

int dc_block_start(DcBlock block)
{
    size_t start = 0;
    for (DcBlock earlier = 0; earlier < block; earlier++)
        start += dc_padded(dc_block_lengths[earlier]);
    return (int)start;
}

void dc_encoder_clear(DcEncoder *encoder)
{
    g_clear_pointer(&encoder->spin_basis, dc_matrix_free);
    g_clear_pointer(&encoder->sift_basis, dc_matrix_free);
    g_clear_pointer(&encoder->textons, dc_matrix_free);
    g_clear_pointer(&encoder->standard, dc_matrix_free);
}

typedef struct {
    const DcEncoder *encoder;
    const DcMeasures *measures;
    const int *rows;
    int count;
    bool for_training;
    DcMatrix *features;
} Job;

static int cell_count(DcBlock block)
{
    return block == DC_BLOCK_SPIN ? DC_SHAPE_CELLS : DC_SIFT_CELLS;
}

static void unpack(const DcMeasures *view, DcBlock block, int index, float *restrict values)
{
    const DcMatchCell *cell = block == DC_BLOCK_SPIN ? &view->shape[index] : &view->sift[index];
    for (int i = 0; i < DC_MATCH_LENGTH; i++)
        values[i] = (float)cell->values[i] * cell->scale;
}

/* One basis serves all cells: they hold the same kind of descriptor, and a small set has too few views to
 * fit one each. */
static DcMatrix *fit_basis(const Job *job, DcBlock block, int components)
{
    int count = MIN(2 * job->count + components, MAX_SAMPLES);
    DcRandom random = {block};
    g_autoptr(DcMatrix) samples = dc_matrix_new(count, DC_MATCH_LENGTH);
    for (int i = 0; i < count; i++)
        unpack(&job->measures[job->rows[(size_t)i * job->count / count]], block,
               (int)dc_random_below(&random, cell_count(block)), dc_row(samples, i));
    return dc_matrix_principal_directions(samples, components);
}

static void unpack_texture(const int8_t *responses, float *values)
{
    for (int i = 0; i < DC_TEXTURE_FILTERS; i++)
        values[i] = (float)responses[i] / 127;
}

/* `columns` holds the textons side by side, so that the loop over them is vectorised. */
static int nearest_texton(const DcMatrix *columns, const float *values)
{
    float distances[DC_TEXTONS] = {0};
    for (int i = 0; i < DC_TEXTURE_FILTERS; i++) {
        const float *row = dc_row(columns, i);
        for (int t = 0; t < DC_TEXTONS; t++)
            distances[t] += (row[t] - values[i]) * (row[t] - values[i]);
    }
    return dc_row_smallest(&(DcMatrix){1, DC_TEXTONS, DC_TEXTONS, distances}, 0);
}

/* By k-means. */
static DcMatrix *fit_textons(const Job *job)
{
    DcRandom random = {1};
    g_autoptr(DcMatrix) samples = dc_matrix_new(TEXTON_SAMPLES, DC_TEXTURE_FILTERS);
    for (int i = 0; i < TEXTON_SAMPLES; i++) {
        const DcMeasures *view = &job->measures[job->rows[dc_random_below(&random, job->count)]];
        unpack_texture(view->texture[dc_random_below(&random, DC_TEXTURE_PIXELS)], dc_row(samples, i));
    }
    DcMatrix first = dc_matrix_slice(samples, 0, DC_TEXTONS), *columns = dc_matrix_transpose(&first);
    for (int round = 0; round < TEXTON_ROUNDS; round++) {
        float sums[DC_TEXTONS][DC_TEXTURE_FILTERS] = {{0}}, counts[DC_TEXTONS] = {0};
        for (int i = 0; i < TEXTON_SAMPLES; i++) {
            int texton = nearest_texton(columns, dc_row(samples, i));
            counts[texton]++;
            for (int k = 0; k < DC_TEXTURE_FILTERS; k++)
                sums[texton][k] += dc_row(samples, i)[k];
        }
        for (int t = 0; t < DC_TEXTONS; t++)
            for (int k = 0; counts[t] > 0 && k < DC_TEXTURE_FILTERS; k++)
                dc_row(columns, k)[t] = sums[t][k] / counts[t];
    }
    return columns;
}

static void count_textons(const DcMatrix *columns, const DcMeasures *view, float *histogram)
{
    for (int i = 0; i < DC_TEXTURE_PIXELS; i++) {
        float values[DC_TEXTURE_FILTERS];
        unpack_texture(view->texture[i], values);
        histogram[nearest_texton(columns, values)]++;
    }
    for (int t = 0; t < DC_TEXTONS; t++)
        histogram[t] = sqrtf(histogram[t] / DC_TEXTURE_PIXELS);
}

static void project(const Job *job, int first, int count, DcBlock block, const DcMatrix *basis)
{
    int cells = cell_count(block);
    g_autoptr(DcMatrix) raw = dc_matrix_new(count * cells, DC_MATCH_LENGTH);
    for (int i = 0; i < raw->rows; i++)
        unpack(&job->measures[job->rows[first + i / cells]], block, i % cells, dc_row(raw, i));
    g_autoptr(DcMatrix) components = dc_matrix_dots(raw, basis);
    for (int i = 0; i < raw->rows; i++)
        memcpy(dc_row(job->features, first + i / cells) + dc_block_start(block) + i % cells * basis->rows,
               dc_row(components, i), basis->rows * sizeof(float));
}

static bool encode_batch(size_t batch, int worker, void *data, GError **error)
{
    const Job *job = data;
    int first = (int)batch * BATCH, count = MIN(BATCH, job->count - first);
    project(job, first, count, DC_BLOCK_SPIN, job->encoder->spin_basis);
    project(job, first, count, DC_BLOCK_SIFT, job->encoder->sift_basis);
    for (int i = first; i < first + count; i++) {
        const DcMeasures *view = &job->measures[job->rows[i]];
        const DcColors *colors = job->for_training ? &view->relit : &view->colors;
        float *row = dc_row(job->features, i);
        memcpy(row + dc_block_start(DC_BLOCK_EXTENTS), view->extents, sizeof view->extents);
        memcpy(row + dc_block_start(DC_BLOCK_HISTOGRAM), colors->histogram, sizeof colors->histogram);
        memcpy(row + dc_block_start(DC_BLOCK_MOMENTS), colors->moments, sizeof colors->moments);
        count_textons(job->encoder->textons, view, row + dc_block_start(DC_BLOCK_TEXTONS));
    }
    return true;
}

static void encode_all(Job *job)
{
    job->features = dc_matrix_new(job->count, dc_block_start(DC_BLOCK_COUNT));
    dc_parallel_for((job->count + BATCH - 1) / BATCH, encode_batch, job, NULL);
}

static bool has_block(const Job *job, int row, DcBlock block)
{
    return block >= DC_BLOCK_SIFT || job->measures[job->rows[row]].has_shape;
}

static void fit_standard(const Job *job, DcBlock block, DcMatrix *standard)
{
    int start = dc_block_start(block), length = dc_block_lengths[block];
    g_autofree double *sums = g_new0(double, length), *squares = g_new0(double, length);
    double count = 1e-9, variance = 1e-6;
    for (int row = 0; row < job->count; row++) {
        if (!has_block(job, row, block))
            continue;
        const float *values = dc_row(job->features, row) + start;
        count++;
        for (int i = 0; i < length; i++) {
            sums[i] += values[i];
            squares[i] += (double)values[i] * values[i];
        }
    }
    for (int i = 0; i < length; i++)
        variance += squares[i] / count - pow(sums[i] / count, 2);
    for (int i = 0; i < length; i++) {
        dc_row(standard, 0)[start + i] = (float)(sums[i] / count);
        dc_row(standard, 1)[start + i] = (float)(1 / sqrt(variance));
    }
}

static DcMatrix *standardise(const Job *job)
{
    const float *means = dc_row(job->encoder->standard, 0), *factors = dc_row(job->encoder->standard, 1);
    for (int row = 0; row < job->count; row++) {
        float *values = dc_row(job->features, row);
        for (int i = has_block(job, row, DC_BLOCK_SPIN) ? 0 : dc_block_start(DC_BLOCK_SIFT);
             i < job->features->columns; i++)
            values[i] = (values[i] - means[i]) * factors[i];
    }
    return job->features;
}

DcMatrix *dc_encoder_fit(DcEncoder *encoder, const DcMeasures *measures, const int *rows, int count)
{
    Job job = {encoder, measures, rows, count, true, NULL};
    encoder->spin_basis = fit_basis(&job, DC_BLOCK_SPIN, DC_SPIN_COMPONENTS);
    encoder->sift_basis = fit_basis(&job, DC_BLOCK_SIFT, DC_SIFT_COMPONENTS);
    encoder->textons = fit_textons(&job);
    encode_all(&job);
    encoder->standard = dc_matrix_new(2, job.features->columns);
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++)
        fit_standard(&job, block, encoder->standard);
    return standardise(&job);
}

DcMatrix *dc_encode(const DcEncoder *encoder, const DcMeasures *measures, const int *rows, int count)
{
    Job job = {encoder, measures, rows, count, false, NULL};
    encode_all(&job);
    return standardise(&job);
}

int dc_weighed_length(const float weights[DC_BLOCK_COUNT])
{
    int length = 1;
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++)
        length += weights[block] > 0 ? dc_block_lengths[block] : 0;
    return length;
}

DcMatrix *dc_features_weigh(const DcMatrix *features, const float weights[DC_BLOCK_COUNT])
{
    DcMatrix *weighed = dc_matrix_new(features->rows, dc_weighed_length(weights));
    for (int row = 0; row < features->rows; row++) {
        float *to = dc_row(weighed, row);
        for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++) {
            const float *from = dc_row(features, row) + dc_block_start(block), factor = sqrtf(weights[block]);
            for (int i = 0; weights[block] > 0 && i < dc_block_lengths[block]; i++)
                *to++ = from[i] * factor;
        }
        *to = 1;
    }
    return weighed;
}
