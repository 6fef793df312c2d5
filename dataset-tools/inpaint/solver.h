/* A multifrontal Cholesky solver (Duff and Reid, 1983) for the pixels of a hole. Its memory is reused from
 * one system to the next. */
#pragma once
#include "dataset-tools/inpaint/dissection.h"
#include "lib/core/error.h"

enum { DC_STENCIL_NEIGHBOURS = 8 };

/* One row of a symmetric positive definite system, from the diagonal rightwards. */
typedef struct {
    double diagonal, right_side;
    int count;
    int columns[DC_STENCIL_NEIGHBOURS];
    double values[DC_STENCIL_NEIGHBOURS];
} DcEquation;

typedef struct {
    int unknowns;
    const GArray *tree; /* of DcSeparator */
    void (*equation)(const void *data, int row, DcEquation *equation);
    const void *data;
} DcSystem;

typedef struct DcSolver DcSolver;

DcSolver *dc_solver_new(void);
void dc_solver_free(DcSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSolver, dc_solver_free)

/* The solution, valid until the next call. Fails if the factor would pass the memory limit. */
const double *dc_solver_solve(DcSolver *solver, const DcSystem *system, GError **error);
