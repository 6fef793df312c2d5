/* Cutting the object out of a frame (Lai, section III): by depth, by the background model where depth fails,
 * and at its edge by colour, since depth edges are ragged. */
#pragma once
#include "dataset-tools/objects/turntable/background.h"
#include "dataset-tools/objects/turntable/plate.h"

/* What is known of a pixel. */
enum {
    DC_IN_REACH = 1 << 0, /* its ray passes through the space above the plate */
    DC_ON_PLATE = 1 << 1, /* its ray meets the plate, clear of the rim */
    DC_VERIFIED = 1 << 2, /* the background model has seen it with a reading that was not the object's */
    DC_READING = 1 << 3,
    DC_RAISED = 1 << 4, /* the object, by depth */
    DC_MOVING = 1 << 5, /* the object, by the background model */
    DC_CHOSEN = 1 << 6,
    DC_SPARE = 1 << 7,
};

/* What stays the same through a turn. Maps of flags cover `region` of the frame. */
typedef struct {
    DcPlate plate;
    DcRect region;
    DcImage *flags;
    DcBackground *background;
} DcStage;

DcStage *dc_stage_new(DcPlate plate, int width, int height);
void dc_stage_free(DcStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcStage, dc_stage_free)

/* A frame's flags, by depth. Thread-safe between calls of dc_stage_watch. */
DcImage *dc_stage_read_depth(const DcStage *stage, const DcDepth *depth);

/* Shows the frame to the background model, and completes its flags. Frames must come one at a time. */
void dc_stage_watch(DcStage *stage, const DcImage *color, DcImage *flags);

typedef enum { DC_CUE_BOTH, DC_CUE_DEPTH, DC_CUE_COLOR } DcSegmentCue;
extern const char *const dc_segment_cue_names[]; /* NULL-ended */

/* The mask of the whole frame: 255 on the object, which also gets DC_CHOSEN in `flags`. Thread-safe. */
DcImage *dc_stage_mask(const DcStage *stage, const DcImage *color, DcImage *flags, DcSegmentCue cue);

static inline const uint8_t *dc_stage_color(const DcStage *stage, const DcImage *color, int x, int y)
{
    return color->pixels + 3 * ((size_t)(stage->region.y + y) * color->width + stage->region.x + x);
}
