/* Each separator has a front: its own unknowns, then the later ones that they touch (the border), then one
 * row for the right-hand side, which elimination thereby carries through the forward substitution. */
#include "dataset-tools/inpaint/solver.h"

#include "dataset-tools/inpaint/front.h"
#include "lib/core/workspace.h"

enum { MAX_GIB = 4 };

typedef struct {
    int first, pivots;
    int border_count;
    size_t border, factor, matrix; /* offsets */
    int children[2], child_count;
    int level;
} Front;

struct DcSolver {
    DcEliminate *eliminate;
    GArray *fronts, *borders;
    DcWorkspace workspace;
    double *factors, *matrices;          /* in the workspace */
    GArray *slots, *inverses, *solution; /* one value for each unknown */
    GArray *targets;                     /* one for each row of a remainder */
};

DcSolver *dc_solver_new(void)
{
    DcSolver *solver = g_new(DcSolver, 1);
    *solver = (DcSolver){
        .eliminate = DC_ISA_PICK(dc_front_eliminate, dc_isa_best()),
        .fronts = g_array_new(false, false, sizeof(Front)),
        .borders = g_array_new(false, false, sizeof(int)),
        .slots = g_array_new(false, false, sizeof(int)),
        .inverses = g_array_new(false, false, sizeof(double)),
        .solution = g_array_new(false, false, sizeof(double)),
        .targets = g_array_new(false, false, sizeof(size_t)),
    };
    return solver;
}

void dc_solver_free(DcSolver *solver)
{
    if (!solver)
        return;
    GArray *arrays[] = {solver->fronts,   solver->borders,  solver->slots,
                        solver->inverses, solver->solution, solver->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    dc_workspace_clear(&solver->workspace);
    g_free(solver);
}

static void *resized(GArray *array, size_t count)
{
    return g_array_set_size(array, (guint)MAX(count, 1))->data;
}

static size_t rows_of(const Front *front)
{
    return (size_t)front->pivots + front->border_count + 1;
}

static const int *border_of(const DcSolver *solver, const Front *front)
{
    return &g_array_index(solver->borders, int, front->border);
}

static void insert_sorted(int *border, int count, int unknown)
{
    for (; count > 0 && border[count - 1] > unknown; count--)
        border[count] = border[count - 1];
    border[count] = unknown;
}

/* The union of the children's borders, from `end` on. */
static int merge_borders(const DcSolver *solver, const Front *front, int end, int *border)
{
    const Front *left = &g_array_index(solver->fronts, Front, front->children[0]);
    const Front *right = &g_array_index(solver->fronts, Front, front->children[1]);
    const int *a = border_of(solver, left), *a_end = a + left->border_count;
    const int *b = border_of(solver, right), *b_end = b + right->border_count;
    int count = 0;
    while (a < a_end || b < b_end) {
        int from_a = a < a_end ? *a : G_MAXINT, from_b = b < b_end ? *b : G_MAXINT;
        border[count] = MIN(from_a, from_b);
        count += border[count] >= end;
        a += from_a <= from_b;
        b += from_b <= from_a;
    }
    return count;
}

static void find_border(DcSolver *solver, const DcSystem *system, Front *front)
{
    int end = front->first + front->pivots;
    size_t most = (size_t)front->pivots * DC_STENCIL_NEIGHBOURS;
    for (int c = 0; c < front->child_count; c++)
        most += g_array_index(solver->fronts, Front, front->children[c]).border_count;
    int *border = (int *)resized(solver->borders, front->border + most) + front->border;
    int count = front->child_count ? merge_borders(solver, front, end, border) : 0;

    int *listed_in = (int *)solver->slots->data, mark = (int)(front - (Front *)solver->fronts->data);
    for (int i = 0; i < count; i++)
        listed_in[border[i]] = mark;
    /* The last separator has nothing after it; most small holes are only that. */
    for (int row = front->first; row < end && end < system->unknowns; row++) {
        DcEquation equation;
        system->equation(system->data, row, &equation);
        for (int i = 0; i < equation.count; i++) {
            int column = equation.columns[i];
            if (column >= end && listed_in[column] != mark) {
                listed_in[column] = mark;
                insert_sorted(border, count++, column);
            }
        }
    }
    front->border_count = count;
}

static size_t matrix_size(const Front *front)
{
    return dc_front_size(dc_front_panels(rows_of(front)));
}

/* Of a panel, counted from 0, the factor keeps the pivots' columns. */
static size_t factor_columns(const Front *front, size_t panel)
{
    return MIN((panel + 1) * DC_PANEL_ROWS, (size_t)front->pivots);
}

/* A matrix lives until its parent has taken the remainder. Odd and even levels of the tree each have a
 * stack, so a parent's children are on top of the other one. Returns the room that both need. */
static size_t place_matrices(Front *fronts, guint count)
{
    for (guint f = count; f-- > 0;)
        for (int c = 0; c < fronts[f].child_count; c++)
            fronts[fronts[f].children[c]].level = fronts[f].level + 1;
    size_t top[2] = {0}, peak[2] = {0};
    for (guint f = 0; f < count; f++) {
        int stack = fronts[f].level % 2;
        fronts[f].matrix = top[stack];
        top[stack] += matrix_size(&fronts[f]);
        peak[stack] = MAX(peak[stack], top[stack]);
        for (int c = 0; c < fronts[f].child_count; c++)
            top[!stack] -= matrix_size(&fronts[fronts[f].children[c]]);
    }
    for (guint f = 0; f < count; f++)
        fronts[f].matrix += fronts[f].level % 2 ? peak[0] : 0;
    return peak[0] + peak[1];
}

static bool plan(DcSolver *solver, const DcSystem *system, GError **error)
{
    guint count = system->tree->len;
    Front *fronts = resized(solver->fronts, count);
    memset(resized(solver->slots, system->unknowns), -1, system->unknowns * sizeof(int));
    size_t border = 0, factor = 0, limit = ((size_t)MAX_GIB << 30) / sizeof(double);
    for (guint f = 0; f < count && factor < limit; f++) {
        DcSeparator separator = g_array_index(system->tree, DcSeparator, f);
        Front *front = &fronts[f];
        *front =
            (Front){.first = separator.first, .pivots = separator.count, .border = border, .factor = factor};
        if (separator.first_child >= 0) {
            front->children[front->child_count++] = separator.first_child;
            front->children[front->child_count++] = (int)f - 1;
        }
        find_border(solver, system, front);
        border += front->border_count;
        for (size_t panel = 0; panel < dc_front_panels(rows_of(front)); panel++)
            factor += factor_columns(front, panel) * DC_PANEL_ROWS;
    }
    size_t total = factor < limit ? factor + place_matrices(fronts, count) : factor;
    if (total >= limit)
        return dc_fail(error, DC_ERROR_LIMIT,
                       "has a hole of %d pixels, which would take over %d GiB to fill; use --method median",
                       system->unknowns, MAX_GIB);
    solver->factors = dc_workspace_reserve(&solver->workspace, total * sizeof(double));
    solver->matrices = solver->factors + factor;
    return true;
}

static void add_remainder(DcSolver *solver, const Front *front, const Front *child)
{
    const int *slots = (int *)solver->slots->data, *border = border_of(solver, child);
    size_t count = child->border_count, *targets = resized(solver->targets, count + 1);
    for (size_t i = 0; i < count; i++)
        targets[i] = (size_t)slots[border[i]] * DC_PANEL_ROWS;
    targets[count] = (rows_of(front) - 1) * DC_PANEL_ROWS;
    for (size_t i = 0; i <= count; i++) {
        double *to = solver->matrices + front->matrix + dc_front_at(targets[i] / DC_PANEL_ROWS, 0);
        const double *from = solver->matrices + child->matrix + dc_front_at(child->pivots + i, child->pivots);
#pragma GCC unroll 4
        for (size_t j = 0, end = MIN(i + 1, count); j < end; j++)
            to[targets[j]] += from[j * DC_PANEL_ROWS];
    }
}

static void assemble(DcSolver *solver, const DcSystem *system, const Front *front)
{
    int *slots = (int *)solver->slots->data;
    for (int i = 0; i < front->pivots; i++)
        slots[front->first + i] = i;
    for (int i = 0; i < front->border_count; i++)
        slots[border_of(solver, front)[i]] = front->pivots + i;

    size_t rows = rows_of(front);
    double *matrix = memset(solver->matrices + front->matrix, 0, matrix_size(front) * sizeof(double));
    for (int pivot = 0; pivot < front->pivots; pivot++) {
        DcEquation equation;
        system->equation(system->data, front->first + pivot, &equation);
        matrix[dc_front_at(pivot, pivot)] = equation.diagonal;
        matrix[dc_front_at(rows - 1, pivot)] = equation.right_side;
        for (int i = 0; i < equation.count; i++)
            matrix[dc_front_at(slots[equation.columns[i]], pivot)] = equation.values[i];
    }
    for (int c = 0; c < front->child_count; c++)
        add_remainder(solver, front, &g_array_index(solver->fronts, Front, front->children[c]));
}

/* Stores the factor's columns panel by panel, from the last up, which is how substitution reads them. */
static void factorise(DcSolver *solver, const Front *front)
{
    size_t rows = rows_of(front);
    double *matrix = solver->matrices + front->matrix, *factor = solver->factors + front->factor;
    solver->eliminate(matrix, rows, front->pivots, &g_array_index(solver->inverses, double, front->first));
    for (size_t panel = dc_front_panels(rows); panel-- > 0;) {
        size_t count = factor_columns(front, panel) * DC_PANEL_ROWS;
        memcpy(factor, matrix + dc_front_size(panel), count * sizeof *factor);
        factor += count;
    }
}

/* With -1 in the right-hand side's row, each pivot's column times the solution sums to zero. */
static void substitute(DcSolver *solver, const Front *front)
{
    double *solution = (double *)solver->solution->data, *sums = solution + front->first;
    const double *inverses = &g_array_index(solver->inverses, double, front->first);
    const double *factor = solver->factors + front->factor;
    const int *border = border_of(solver, front);
    size_t rows = rows_of(front), pivots = front->pivots;
    memset(sums, 0, pivots * sizeof *sums);
    for (size_t panel = dc_front_panels(rows); panel-- > 0;) {
        size_t top = panel * DC_PANEL_ROWS;
        double x[DC_PANEL_ROWS] = {0};
        for (size_t row = MIN(top + DC_PANEL_ROWS, rows); row-- > top;) {
            if (row < pivots)
                x[row - top] = sums[row] *= inverses[row];
            else
                x[row - top] = row == rows - 1 ? -1 : solution[border[row - pivots]];
            for (size_t column = top; column < MIN(row, pivots); column++)
                sums[column] -= factor[column * DC_PANEL_ROWS + row - top] * x[row - top];
        }
        const double *f = factor;
        for (size_t column = 0; column < MIN(top, pivots); column++, f += DC_PANEL_ROWS)
            sums[column] -= (f[0] * x[0] + f[2] * x[2] + f[4] * x[4] + f[6] * x[6]) +
                            (f[1] * x[1] + f[3] * x[3] + f[5] * x[5] + f[7] * x[7]);
        factor += factor_columns(front, panel) * DC_PANEL_ROWS;
    }
}

const double *dc_solver_solve(DcSolver *solver, const DcSystem *system, GError **error)
{
    if (!plan(solver, system, error))
        return NULL;
    resized(solver->inverses, system->unknowns);
    const double *solution = resized(solver->solution, system->unknowns);
    Front *fronts = (Front *)solver->fronts->data;
    guint count = system->tree->len;
    for (guint f = 0; f < count; f++) {
        assemble(solver, system, &fronts[f]);
        factorise(solver, &fronts[f]);
    }
    for (guint f = count; f-- > 0;)
        substitute(solver, &fronts[f]);
    return solution;
}
