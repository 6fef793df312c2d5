#pragma once
#include <string.h>

/* Rising order, for qsort and g_array_sort. */
static inline int dc_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Byte order, for an array of strings. */
static inline int dc_compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
