/* A random forest (Breiman, 2001). Each tree draws a balanced bootstrap sample, and each node takes the split
 * of least Gini impurity among a few features, which are drawn from the blocks by their weights. */
#include "dataset-tools/objects/recognize/classifier.h"
#include "lib/core/parallel.h"
#include "lib/core/random.h"

enum { TREES = 100, TRIES = 32, LEVELS = 64, MAX_SAMPLE = 20000 };

/* A node's columns. A tree is stored depth first, so a node's lower child follows it; NEXT leads to its upper
 * child. A leaf has the FEATURE -1 and its class as the VALUE. A root's SIZE leads to the next tree. */
enum { FEATURE, VALUE, NEXT, SIZE, NODE_COLUMNS };

typedef struct {
    const DcTraining *training;
    const float *weights;
    uint8_t *levels; /* feature by feature */
    float *lows, *steps;
    double *cumulative; /* of the views' shares */
    GArray *trees[TREES];
} Forest;

typedef struct {
    const Forest *forest;
    DcRandom random;
    GArray *nodes;
    int *sorted;        /* labels */
    int *below, *above; /* views of each class */
} Tree;

typedef struct {
    int feature, level; /* the lower child has the levels below `level` */
    double purity;
} Split;

static void quantise(Forest *forest)
{
    enum { STRIP = 64 };
    const DcMatrix *features = forest->training->features;
    float *lows = forest->lows, *highs = forest->steps;
    for (int row = 0; row < features->rows; row++) {
        const float *values = dc_row(features, row);
        for (int i = 0; i < features->columns; i++) {
            lows[i] = row && lows[i] < values[i] ? lows[i] : values[i];
            highs[i] = row && highs[i] > values[i] ? highs[i] : values[i];
        }
    }
    for (int i = 0; i < features->columns; i++)
        forest->steps[i] = (highs[i] - lows[i]) / (LEVELS - 0.5f) + 1e-12f;
    for (int first = 0; first < features->rows; first += STRIP)
        for (int i = 0; i < features->columns; i++)
            for (int row = first; row < MIN(first + STRIP, features->rows); row++)
                forest->levels[(size_t)i * features->rows + row] =
                    (uint8_t)((dc_row(features, row)[i] - lows[i]) / forest->steps[i]);
}

static int draw_feature(Tree *tree)
{
    const float *weights = tree->forest->weights;
    double total = 0;
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++)
        total += weights[block];
    double place = dc_random_uniform(&tree->random, 0, total);
    int start = 0;
    for (DcBlock block = 0; block < DC_BLOCK_COUNT; block++) {
        if (weights[block] > 0 && (place -= weights[block]) < 0)
            return start + (int)dc_random_below(&tree->random, dc_block_lengths[block]);
        start += weights[block] > 0 ? dc_block_lengths[block] : 0;
    }
    return 0;
}

static const uint8_t *levels_of(const Forest *forest, int feature)
{
    return forest->levels + (size_t)feature * forest->training->features->rows;
}

/* Sorts the labels by level, and moves them one by one to the lower side, keeping each side's sum of squared
 * class counts. Leaves the counts at zero. */
static void try_feature(Tree *tree, const int *views, int count, int feature, Split *best)
{
    const uint8_t *levels = levels_of(tree->forest, feature);
    int ends[LEVELS + 1] = {0};
    int64_t lower = 0, upper = 0;
    for (int i = 0; i < count; i++)
        ends[levels[views[i]] + 1]++;
    for (int level = 0; level < LEVELS; level++)
        ends[level + 1] += ends[level];
    for (int i = 0; i < count; i++) {
        int label = tree->sorted[ends[levels[views[i]]]++] = tree->forest->training->views[views[i]].label;
        upper += 2 * tree->above[label]++ + 1;
    }
    for (int level = 0, moved = 0, last = 0; moved < count; level++) {
        if (ends[level] == moved)
            continue;
        double purity = moved ? (double)lower / moved + (double)upper / (count - moved) : 0;
        if (purity > best->purity)
            *best = (Split){feature, (last + level + 1) / 2, purity};
        for (last = level; moved < ends[level]; moved++) {
            lower += 2 * tree->below[tree->sorted[moved]]++ + 1;
            upper -= 2 * --tree->above[tree->sorted[moved]] + 1;
        }
    }
    for (int i = 0; i < count; i++)
        tree->below[tree->sorted[i]] = 0;
}

static void grow(Tree *tree, int *views, int count, int depth)
{
    enum { MAX_DEPTH = 200 };
    const Forest *forest = tree->forest;
    const DcLabelled *labelled = forest->training->views;
    bool mixed = false;
    for (int i = 1; i < count && !mixed; i++)
        mixed = labelled[views[i]].label != labelled[views[0]].label;
    Split best = {-1, 0, 0};
    for (int i = 0; mixed && depth < MAX_DEPTH && i < TRIES; i++)
        try_feature(tree, views, count, draw_feature(tree), &best);
    float node[NODE_COLUMNS] = {(float)best.feature, (float)labelled[views[0]].label};
    if (best.feature >= 0)
        node[VALUE] = forest->lows[best.feature] + (float)best.level * forest->steps[best.feature];
    guint own = tree->nodes->len;
    g_array_append_vals(tree->nodes, node, 1);
    if (best.feature < 0)
        return;
    int lower = 0;
    for (int i = 0; i < count; i++) {
        int view = views[i];
        if (levels_of(forest, best.feature)[view] < best.level) {
            views[i] = views[lower];
            views[lower++] = view;
        }
    }
    grow(tree, views, lower, depth + 1);
    ((float *)tree->nodes->data)[own * NODE_COLUMNS + NEXT] = (float)(tree->nodes->len - own);
    grow(tree, views + lower, count - lower, depth + 1);
}

static bool grow_tree(size_t index, int worker, void *data, GError **error)
{
    Forest *forest = data;
    int rows = forest->training->features->rows, count = MIN(rows, MAX_SAMPLE);
    g_autofree int *views = g_new(int, count), *sorted = g_new(int, count);
    g_autofree int *below = g_new0(int, forest->training->class_count);
    g_autofree int *above = g_new0(int, forest->training->class_count);
    Tree tree = {forest,
                 dc_random_stream(1, index),
                 g_array_new(false, false, NODE_COLUMNS * sizeof(float)),
                 sorted,
                 below,
                 above};
    for (int i = 0; i < count; i++) {
        double place = dc_random_uniform(&tree.random, 0, forest->cumulative[rows - 1]);
        int low = 0;
        for (int high = rows - 1; low < high;) {
            int middle = (low + high) / 2;
            if (forest->cumulative[middle] > place)
                high = middle;
            else
                low = middle + 1;
        }
        views[i] = low;
    }
    grow(&tree, views, count, 0);
    ((float *)tree.nodes->data)[SIZE] = (float)tree.nodes->len;
    forest->trees[index] = tree.nodes;
    return true;
}

DcMatrix *dc_forest_train(const DcTraining *training, const float weights[DC_BLOCK_COUNT])
{
    int rows = training->features->rows, columns = training->features->columns, total = 0;
    g_autofree uint8_t *levels = g_malloc((size_t)rows * columns);
    g_autofree float *lows = g_new0(float, columns), *steps = g_new0(float, columns);
    g_autofree float *shares = dc_balance_views(training->views, rows);
    g_autofree double *cumulative = g_new(double, rows);
    for (int i = 0; i < rows; i++)
        cumulative[i] = (i ? cumulative[i - 1] : 0) + shares[i];
    Forest forest = {training, weights, levels, lows, steps, cumulative, {NULL}};
    quantise(&forest);
    dc_parallel_for(TREES, grow_tree, &forest, NULL);
    for (int i = 0; i < TREES; i++)
        total += (int)forest.trees[i]->len;
    DcMatrix *nodes = dc_matrix_new(total, NODE_COLUMNS);
    for (int i = 0, row = 0; i < TREES; i++) {
        g_autoptr(GArray) tree = forest.trees[i];
        for (size_t k = 0; k < tree->len; k++)
            memcpy(dc_row(nodes, row++), (float *)tree->data + k * NODE_COLUMNS,
                   NODE_COLUMNS * sizeof(float));
    }
    return nodes;
}

void dc_forest_vote(const DcMatrix *nodes, const float *features, float *votes)
{
    for (int root = 0; root < nodes->rows; root += MAX((int)dc_row(nodes, root)[SIZE], 1)) {
        const float *node = dc_row(nodes, root);
        while (node[FEATURE] >= 0)
            node += nodes->stride * (features[(int)node[FEATURE]] < node[VALUE] ? 1 : (size_t)node[NEXT]);
        votes[(int)node[VALUE]] += 1.0f / TREES;
    }
}

bool dc_forest_is_sound(const DcMatrix *nodes, int feature_count, int class_count)
{
    bool sound = nodes->columns == NODE_COLUMNS;
    for (int i = 0; sound && i < nodes->rows; i++) {
        const float *node = dc_row(nodes, i);
        double left = nodes->rows - i;
        sound =
            node[SIZE] >= 0 && node[SIZE] <= left &&
            (node[FEATURE] >= 0 ? node[FEATURE] < (float)feature_count && node[NEXT] >= 1 && node[NEXT] < left
                                : node[VALUE] >= 0 && node[VALUE] < (float)class_count);
    }
    return sound;
}
