/* Each separator has a front: its own unknowns, then the later ones that they touch (the border), then one
 * row for the right-hand side, which elimination thereby carries through the forward substitution. */
#include "dataset-tools/inpaint/solver.h"

#include "dataset-tools/inpaint/front.h"

enum { MAX_FACTOR_GIB = 4 };

typedef struct {
    int first, pivots;
    int border_count;
    size_t border, factor; /* offsets */
    int children[2], child_count;
    double *matrix; /* from its elimination until its parent has taken the remainder */
} Front;

struct DcSolver {
    DcEliminate *eliminate;
    GArray *fronts, *borders, *factors;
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
        .factors = g_array_new(false, false, sizeof(double)),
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
    GArray *arrays[] = {solver->fronts,   solver->borders,  solver->factors, solver->slots,
                        solver->inverses, solver->solution, solver->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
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

/* Keeps `border` sorted and without repeats. Unknowns mostly arrive in order. */
static int insert_sorted(int *border, int count, int unknown)
{
    int place = count;
    while (place > 0 && border[place - 1] > unknown)
        place--;
    if (place > 0 && border[place - 1] == unknown)
        return count;
    for (int i = count; i > place; i--)
        border[i] = border[i - 1];
    border[place] = unknown;
    return count + 1;
}

static void find_border(DcSolver *solver, const DcSystem *system, Front *front)
{
    const Front *fronts = (Front *)solver->fronts->data;
    size_t most = (size_t)front->pivots * DC_STENCIL_NEIGHBOURS;
    for (int c = 0; c < front->child_count; c++)
        most += fronts[front->children[c]].border_count;
    int *border = (int *)resized(solver->borders, front->border + most) + front->border;
    int count = 0, end = front->first + front->pivots;
    for (int c = 0; c < front->child_count; c++) {
        const Front *child = &fronts[front->children[c]];
        const int *inherited = border_of(solver, child);
        for (int i = 0; i < child->border_count; i++)
            if (inherited[i] >= end)
                count = insert_sorted(border, count, inherited[i]);
    }
    /* The last separator has nothing after it; most small holes are only that. */
    for (int row = front->first; row < end && end < system->unknowns; row++) {
        DcEquation equation;
        system->equation(system->data, row, &equation);
        for (int i = 0; i < equation.count; i++)
            if (equation.columns[i] >= end)
                count = insert_sorted(border, count, equation.columns[i]);
    }
    front->border_count = count;
}

static bool plan(DcSolver *solver, const DcSystem *system, GError **error)
{
    Front *fronts = resized(solver->fronts, system->tree->len);
    int *orphans = resized(solver->slots, MAX((size_t)system->unknowns, system->tree->len)), orphan_count = 0;
    size_t border = 0, factor = 0;
    for (guint f = 0; f < system->tree->len; f++) {
        DcSeparator separator = g_array_index(system->tree, DcSeparator, f);
        Front *front = &fronts[f];
        *front =
            (Front){.first = separator.first, .pivots = separator.count, .border = border, .factor = factor};
        while (front->child_count < separator.children)
            front->children[front->child_count++] = orphans[--orphan_count];
        orphans[orphan_count++] = (int)f;
        find_border(solver, system, front);
        border += front->border_count;
        for (size_t panel = 1; panel <= dc_front_panels(rows_of(front)); panel++)
            factor += MIN(panel * DC_PANEL_ROWS, (size_t)front->pivots) * DC_PANEL_ROWS;
        if (factor * sizeof(double) >= (size_t)MAX_FACTOR_GIB << 30)
            return dc_fail(
                error, DC_ERROR_LIMIT,
                "has a hole of %d pixels, which would take over %d GiB to fill; use --method median",
                system->unknowns, MAX_FACTOR_GIB);
    }
    resized(solver->factors, factor);
    return true;
}

static void add_remainder(DcSolver *solver, const Front *front, Front *child)
{
    const int *slots = (int *)solver->slots->data, *border = border_of(solver, child);
    size_t count = child->border_count, *targets = resized(solver->targets, count + 1);
    for (size_t i = 0; i < count; i++)
        targets[i] = (size_t)slots[border[i]] * DC_PANEL_ROWS;
    targets[count] = (rows_of(front) - 1) * DC_PANEL_ROWS;
    for (size_t i = 0; i <= count; i++) {
        double *to = front->matrix + dc_front_at(targets[i] / DC_PANEL_ROWS, 0);
        const double *from = child->matrix + dc_front_at(child->pivots + i, child->pivots);
        for (size_t j = 0; j < MIN(i + 1, count); j++)
            to[targets[j]] += from[j * DC_PANEL_ROWS];
    }
    g_clear_pointer(&child->matrix, g_free);
}

static void assemble(DcSolver *solver, const DcSystem *system, Front *front)
{
    int *slots = (int *)solver->slots->data;
    for (int i = 0; i < front->pivots; i++)
        slots[front->first + i] = i;
    for (int i = 0; i < front->border_count; i++)
        slots[border_of(solver, front)[i]] = front->pivots + i;

    size_t rows = rows_of(front);
    double *matrix = front->matrix = g_new0(double, dc_front_size(dc_front_panels(rows)));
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
    solver->eliminate(front->matrix, rows, front->pivots,
                      &g_array_index(solver->inverses, double, front->first));
    double *factor = &g_array_index(solver->factors, double, front->factor);
    for (size_t panel = dc_front_panels(rows); panel > 0; panel--) {
        size_t count = MIN(panel * DC_PANEL_ROWS, (size_t)front->pivots) * DC_PANEL_ROWS;
        memcpy(factor, front->matrix + dc_front_size(panel - 1), count * sizeof *factor);
        factor += count;
    }
}

/* With -1 in the right-hand side's row, each pivot's column times the solution sums to zero. */
static void substitute(DcSolver *solver, const Front *front)
{
    double *solution = (double *)solver->solution->data, *sums = solution + front->first;
    const double *inverses = &g_array_index(solver->inverses, double, front->first);
    const double *factor = &g_array_index(solver->factors, double, front->factor);
    const int *border = border_of(solver, front);
    size_t rows = rows_of(front), pivots = front->pivots;
    memset(sums, 0, pivots * sizeof *sums);
    for (size_t row = rows; row-- > 0;) {
        double value = row == rows - 1 ? -1
                       : row >= pivots ? solution[border[row - pivots]]
                                       : (sums[row] *= inverses[row]);
        const double *entries = factor + row % DC_PANEL_ROWS;
        for (size_t column = 0; column < MIN(row, pivots); column++)
            sums[column] -= entries[column * DC_PANEL_ROWS] * value;
        if (row % DC_PANEL_ROWS == 0)
            factor += MIN(row + DC_PANEL_ROWS, pivots) * DC_PANEL_ROWS;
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
    g_free(fronts[count - 1].matrix);
    for (guint f = count; f-- > 0;)
        substitute(solver, &fronts[f]);
    return solution;
}
