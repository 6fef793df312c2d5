/* One recorded turn, made into the views of an object. */
#pragma once
#include "dataset-tools/objects/turntable/angles.h"
#include "dataset-tools/objects/turntable/reference.h"
#include "dataset-tools/objects/turntable/second.h"
#include "dataset-tools/objects/turntable/sequence.h"
#include "lib/core/json.h"

typedef struct {
    const char *output;   /* the object set, which need not exist */
    const char *instance; /* such as mug_2; NULL takes the sequence's */
    int video;            /* 0 takes the sequence's, or else goes by the camera's height */
    DcSegmentCue cue;
    double plate_diameter;        /* metres; 0 if unknown */
    int zero_frame;               /* -1 if none is named */
    const char *reference;        /* a view that is at zero; may be NULL */
    const DcSecondCamera *second; /* may be NULL */
} DcTurnOptions;

/* Adds the video to the set, whole or not at all. The result follows schemas/turn.schema.json. */
json_t *dc_turn_make(const DcSequence *sequence, const DcTurnOptions *options, GError **error);

enum { DC_SHEET_TILES = 24, DC_SHEET_TILE = 160 };

/* The state that the steps share. */
typedef struct {
    const DcSequence *sequence;
    const DcTurnOptions *options;
    int count;
    DcStage *stage;
    DcDepth *usual_depth; /* the median over the turn */
    DcImage *first_color;
    char *prefix; /* of the files being written: FOLDER/mug_2_1 */
    DcPlateFrame *frames;
    DcLook *looks;
    bool *found; /* whether the frame has an object */
    DcImage *tiles[DC_SHEET_TILES];
} DcTurn;

/* Finds the plate, and lets the background model see the whole turn in outline. */
bool dc_turn_prepare(DcTurn *turn, GError **error);
/* Writes each frame's masks and crops, and finds its markers. */
bool dc_turn_segment(DcTurn *turn, GError **error);
/* Free with g_free. */
char *dc_turn_stem(const DcTurn *turn, int frame);

/* The frame that the contact sheet shows in a place, or -1. */
static inline int dc_sheet_frame(const DcTurn *turn, int tile)
{
    int tiles = MIN(turn->count, DC_SHEET_TILES);
    return tile < tiles ? (int)((size_t)tile * turn->count / tiles) : -1;
}

/* The crop with its mask outlined and all else dimmed. */
DcImage *dc_sheet_tile(const DcCrop *crop);
bool dc_sheet_save(const DcTurn *turn, const char *title, const char *path, GError **error);

/* From 0 up to 360, in hundredths. */
static inline double dc_pose_degrees(double radians)
{
    double hundredths = round(radians * 18000 / M_PI);
    return (hundredths - 36000 * floor(hundredths / 36000)) / 100 + 0.0;
}
