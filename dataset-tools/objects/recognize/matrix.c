#include "dataset-tools/objects/recognize/matrix.h"

#include "lib/core/parallel.h"

#include <math.h>

enum { BAND_ROWS = 96, CACHED_FLOATS = 64 << 10, PARALLEL_PRODUCTS = 20 << 20 };

const DcRowKernels *dc_row_kernels(void)
{
    return DC_ISA_PICK(dc_row_kernels, dc_isa_best());
}

DcMatrix *dc_matrix_new(int rows, int columns)
{
    DcMatrix *matrix = g_new(DcMatrix, 1);
    size_t stride = dc_padded(columns);
    *matrix = (DcMatrix){rows, columns, stride, g_aligned_alloc0(MAX(rows * stride, 1), sizeof(float), 32)};
    return matrix;
}

void dc_matrix_free(DcMatrix *matrix)
{
    if (matrix)
        g_aligned_free(matrix->values);
    g_free(matrix);
}

DcMatrix *dc_matrix_pick(const DcMatrix *matrix, const int *rows, int count)
{
    DcMatrix *picked = dc_matrix_new(count, matrix->columns);
    for (int i = 0; i < count; i++)
        memcpy(dc_row(picked, i), dc_row(matrix, rows[i]), matrix->columns * sizeof(float));
    return picked;
}

DcMatrix *dc_matrix_transpose(const DcMatrix *matrix)
{
    enum { STRIP = 16 };
    DcMatrix *turned = dc_matrix_new(matrix->columns, matrix->rows);
    for (int first = 0; first < matrix->rows; first += STRIP)
        for (int column = 0; column < matrix->columns; column++)
            for (int row = first; row < MIN(first + STRIP, matrix->rows); row++)
                dc_row(turned, column)[row] = dc_row(matrix, row)[column];
    return turned;
}

typedef struct {
    const DcMatrix *a, *b;
    DcMatrix *result;
    const DcRowKernels *kernels;
} Product;

static void multiply_tile(const Product *product, int top, int left)
{
    int rows = MIN(DC_TILE_ROWS, product->a->rows - top),
        columns = MIN(DC_TILE_COLUMNS, product->b->rows - left);
    const float *a[DC_TILE_ROWS], *b[DC_TILE_COLUMNS];
    for (int i = 0; i < DC_TILE_ROWS; i++)
        a[i] = dc_row(product->a, top + MIN(i, rows - 1));
    for (int i = 0; i < DC_TILE_COLUMNS; i++)
        b[i] = dc_row(product->b, left + MIN(i, columns - 1));
    float dots[DC_TILE_ROWS * DC_TILE_COLUMNS];
    product->kernels->tile(a, b, dc_padded(product->a->columns), dots);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < DC_TILE_COLUMNS; column++)
            if (column < columns)
                dc_row(product->result, top + row)[left + column] = dots[row * DC_TILE_COLUMNS + column];
}

/* Of a matrix with itself, only the tiles that reach the lower triangle. */
static bool multiply_band(size_t band, int worker, void *data, GError **error)
{
    const Product *product = data;
    int first = (int)band * BAND_ROWS, end = MIN(first + BAND_ROWS, product->a->rows);
    int width = product->a == product->b ? end : product->b->rows;
    int block = DC_TILE_COLUMNS * (int)MAX(CACHED_FLOATS / DC_TILE_COLUMNS / (product->b->columns + 1), 1);
    for (int start = 0; start < width; start += block)
        for (int top = first; top < end; top += DC_TILE_ROWS)
            for (int left = start; left < MIN(start + block, width); left += DC_TILE_COLUMNS)
                multiply_tile(product, top, left);
    return true;
}

DcMatrix *dc_matrix_dots(const DcMatrix *a, const DcMatrix *b)
{
    g_assert(a->columns == b->columns);
    Product product = {a, b, dc_matrix_new(a->rows, b->rows), dc_row_kernels()};
    size_t bands = (a->rows + BAND_ROWS - 1) / BAND_ROWS;
    if ((double)a->rows * b->rows * a->columns > PARALLEL_PRODUCTS)
        dc_parallel_for(bands, multiply_band, &product, NULL);
    else
        for (size_t band = 0; band < bands; band++)
            multiply_band(band, 0, &product, NULL);
    for (int row = 0; a == b && row < a->rows; row++)
        for (int column = 0; column < row; column++)
            dc_row(product.result, column)[row] = dc_row(product.result, row)[column];
    return product.result;
}

DcMatrix *dc_matrix_distances(const DcMatrix *a, const DcMatrix *b)
{
    const DcRowKernels *kernels = dc_row_kernels();
    size_t length = dc_padded(a->columns);
    DcMatrix *result = dc_matrix_dots(a, b);
    g_autofree float *squares = g_new(float, b->rows);
    for (int i = 0; i < b->rows; i++)
        squares[i] = kernels->dot(dc_row(b, i), dc_row(b, i), length);
    for (int row = 0; row < a->rows; row++) {
        float *values = dc_row(result, row), own = kernels->dot(dc_row(a, row), dc_row(a, row), length);
        for (int i = 0; i < b->rows; i++)
            values[i] = MAX(own + squares[i] - 2 * values[i], 0);
    }
    return result;
}

/* Builds the Cholesky factor L row by row, and its inverse beside it. */
DcMatrix *dc_matrix_whitener(const DcMatrix *symmetric, float ridge)
{
    const float least_share = 2e-5f; /* of a row's square: what is left below it is rounding */
    const DcRowKernels *kernels = dc_row_kernels();
    int size = symmetric->rows;
    DcMatrix *inverse = dc_matrix_new(size, size);
    g_autoptr(DcMatrix) scratch = dc_matrix_new(1, size);
    float *factor = scratch->values;
    for (int row = 0; row < size; row++) {
        const float *given = dc_row(symmetric, row);
        for (int i = 0; i < row; i++)
            factor[i] = kernels->dot(dc_row(inverse, i), given, dc_padded(i + 1));
        float rest = given[row] + ridge - kernels->dot(factor, factor, dc_padded(row));
        if (!(rest > least_share * given[row]))
            continue;
        float *result = dc_row(inverse, row), scale = 1 / sqrtf(rest);
        for (int i = 0; i < row; i++)
            kernels->add_scaled(result, dc_row(inverse, i), -factor[i] * scale, dc_padded(i + 1));
        result[row] = scale;
    }
    return inverse;
}

/* Modified Gram-Schmidt: the rows are far too close to parallel for a Cholesky factor in floats. */
static void orthonormalise(DcMatrix *rows)
{
    const float least_share = 1e-10f;
    const DcRowKernels *kernels = dc_row_kernels();
    for (int i = 0; i < rows->rows; i++) {
        float *row = dc_row(rows, i), before = kernels->dot(row, row, rows->stride);
        for (int k = 0; k < i; k++)
            kernels->add_scaled(row, dc_row(rows, k), -kernels->dot(row, dc_row(rows, k), rows->stride),
                                rows->stride);
        float after = kernels->dot(row, row, rows->stride);
        float scale = after > least_share * before ? 1 / sqrtf(after) : 0;
        for (int k = 0; k < rows->columns; k++)
            row[k] *= scale;
    }
}

DcMatrix *dc_matrix_principal_directions(const DcMatrix *samples, int count)
{
    enum { ROUNDS = 2 };
    g_autoptr(DcMatrix) columns = dc_matrix_transpose(samples);
    g_autoptr(DcMatrix) scatter = dc_matrix_dots(columns, columns);
    DcMatrix *basis = dc_matrix_new(count, samples->columns);
    int seeds = MIN(count, samples->rows);
    for (int i = 0; i < seeds; i++)
        memcpy(dc_row(basis, i), dc_row(samples, (int)((size_t)i * samples->rows / seeds)),
               samples->columns * sizeof(float));
    orthonormalise(basis);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(DcMatrix) previous = basis;
        basis = dc_matrix_dots(previous, scatter);
        orthonormalise(basis);
    }
    return basis;
}

static int extreme_of(const float *values, int count, float sign)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = sign * values[i] > sign * values[best] ? i : best;
    return best;
}

int dc_row_largest(const DcMatrix *matrix, int row)
{
    return extreme_of(dc_row(matrix, row), matrix->columns, 1);
}

int dc_row_smallest(const DcMatrix *matrix, int row)
{
    return extreme_of(dc_row(matrix, row), matrix->columns, -1);
}
