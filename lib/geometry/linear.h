/* Small dense symmetric problems, without BLAS. Matrices are n x n, row by row. */
#pragma once
#include "lib/geometry/vector.h"

#include <stdbool.h>

/* Solves a x = b, leaving x in `b`. Reads only the lower triangle of `a`, and overwrites it with its
 * Cholesky factor. False if `a` is not positive definite. */
bool dc_cholesky_solve(int n, double *a, double *b);

/* The same in two steps, for several right-hand sides. */
bool dc_cholesky_factor(int n, double *a);
void dc_cholesky_substitute(int n, const double *factor, double *b);

/* Eigenvalues in rising order, with the unit eigenvector of each in the same row of `vectors`.
 * Destroys `a`. By Jacobi's rotations, which suit n up to a few dozen. */
void dc_symmetric_eigen(int n, double *a, double *values, double *vectors);

typedef struct {
    double values[3]; /* rising */
    DcVec3 vectors[3];
} DcEigen3;

DcEigen3 dc_mat3_eigen(DcMat3 symmetric);
