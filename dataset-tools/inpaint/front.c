#include "dataset-tools/inpaint/front.h"

#include <math.h>

void dc_front_eliminate_scalar(double *front, size_t rows, size_t pivots, double *inverses)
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
