/* What is wrong with a view, so that the volunteer can take a better one. */
#pragma once
#include "lib/core/json.h"
#include "lib/image/image.h"

typedef enum {
    DC_HINT_DARK = 1 << 0,
    DC_HINT_BLUR = 1 << 1,
    DC_HINT_TOO_CLOSE = 1 << 2,
    DC_HINT_HOLES = 1 << 3,
    DC_HINT_SAME_VIEW = 1 << 4,
} DcHint;

enum { DC_VIEW_COLUMNS = 16, DC_VIEW_ROWS = 12 };

typedef struct {
    unsigned hints; /* all but DC_HINT_SAME_VIEW */
    /* A tiny picture with zero mean and unit length, so that exposure does not change it. */
    float signature[DC_VIEW_COLUMNS * DC_VIEW_ROWS];
    char shot[33]; /* its id, once taken */
} DcView;

/* `depth` is registered to `color`. */
DcView dc_view_judge(const DcImage *color, const DcDepth *depth);

/* The view's hints, with DC_HINT_SAME_VIEW if it is nearly one of `taken`, an array of DcView. */
unsigned dc_view_hints(const DcView *view, const GArray *taken);

/* The hints' names, such as ["dark", "holes"]. */
json_t *dc_hints_json(unsigned hints);
/* An object with a sentence of advice for each name. */
json_t *dc_hints_advice(void);
