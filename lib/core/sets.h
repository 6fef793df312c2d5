/* Disjoint sets of indices. Each index starts as its own parent; a set is named by its root. */
#pragma once

static inline int dc_set_root(int *parents, int index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* The root of `b` becomes that of both. */
static inline void dc_sets_join(int *parents, int a, int b)
{
    int root = dc_set_root(parents, b);
    parents[dc_set_root(parents, a)] = root;
}
