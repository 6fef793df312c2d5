/* The entries of an OpenCV FileStorage or ROS YAML file, reduced to what calibrations need. */
#pragma once
#include "lib/core/error.h"

/* Maps each top-level key, in lower case, to a GPtrArray of the words of its value: of a scalar, a list, or
 * a matrix's "data". `text` is YAML, JSON or XML. */
GHashTable *dc_storage_parse(const char *text, size_t length, GError **error);
