#pragma once
#include <glib.h>

/* As printf, for output that quotes users' text: control characters, which could steer the terminal,
 * become "?". */
void dc_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
