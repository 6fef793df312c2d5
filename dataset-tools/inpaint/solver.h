/* A multifrontal Cholesky solver (Duff and Reid, 1983) for the pixels of a hole. Its memory is reused from
 * one system to the next. */
#pragma once
#include "dataset-tools/inpaint/system.h"
#include "lib/core/error.h"

typedef struct DcSolver DcSolver;

DcSolver *dc_solver_new(void);
void dc_solver_free(DcSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSolver, dc_solver_free)

/* The solution, from the system's origin, valid until the next call. Fails if the factor would pass the
 * memory limit. */
const double *dc_solver_solve(DcSolver *solver, const DcSystem *system, GError **error);
