#pragma once

/* Rising order, for qsort and g_array_sort. */
static inline int dc_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
