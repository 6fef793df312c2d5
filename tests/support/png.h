/* Altered copies of PNG files. */
#pragma once
#include <glib.h>

/* With every chunk's checksum set right. */
GBytes *dc_test_png_sealed(GBytes *png);

/* With a harmless chunk before the end, for which reading is left to libpng. */
GBytes *dc_test_png_unusual(GBytes *png);
