#include "dataset-tools/inpaint/front.h"

#include <math.h>

static void eliminate(double *front, size_t rows, size_t pivots, double *inverses)
{
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column <= row; column++) {
            double value = front[dc_front_at(row, column)];
            for (size_t k = 0; k < MIN(column, pivots); k++)
                value -= front[dc_front_at(row, k)] * front[dc_front_at(column, k)];
            if (column == row && column < pivots)
                inverses[column] = 1 / sqrt(value);
            front[dc_front_at(row, column)] = column < pivots ? value * inverses[column] : value;
        }
    }
}

static void keep(const double *front, size_t rows, size_t pivots, float *factor)
{
    for (size_t column = 0; column < pivots; column++)
        for (size_t row = column - column % DC_PANEL_ROWS; row < dc_front_panels(rows) * DC_PANEL_ROWS; row++)
            *factor++ = (float)front[dc_front_at(row, column)];
}

static void substitute(const float *factor, size_t rows, size_t pivots, const double *inverses, double *x)
{
    size_t end = dc_front_panels(rows) * DC_PANEL_ROWS;
    for (size_t column = pivots; column-- > 0;) {
        size_t top = column - column % DC_PANEL_ROWS;
        const float *values = factor + dc_factor_size(rows, column);
        double sums[DC_PANEL_ROWS] = {0};
        for (size_t row = top + DC_PANEL_ROWS; row < end; row++)
            sums[row % DC_PANEL_ROWS] += values[row - top] * x[row];
        x[column] -= dc_panel_sum(sums);
        for (size_t row = top + DC_PANEL_ROWS - 1; row > column; row--)
            x[column] -= values[row - top] * x[row];
        x[column] *= inverses[column];
    }
}

DcFrontKernels dc_front_kernels_scalar = {eliminate, keep, substitute};
