/* Pairs each depth frame with the colour frame nearest in time.
 *
 * The two streams run unsynchronised on a 60 MHz, 32-bit clock that wraps every 71.6 s, and frames do not
 * arrive in the order of their timestamps. A depth frame whose colour frame was lost is dropped rather than
 * paired with a stale one. */
#pragma once
#include "collector/device/frame.h"

enum { DC_KINECT_TICKS_PER_SECOND = 60000000, DC_KINECT_DEPTH_PERIOD = 2002155 };

/* Takes over `frame`, which has no registration yet. */
typedef void DcPairSink(DcFrame *frame, void *data);

typedef struct DcPairing DcPairing;

DcPairing *dc_pairing_new(DcPairSink *sink, void *data);
void dc_pairing_free(DcPairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcPairing, dc_pairing_free)

/* Each takes over its image. */
void dc_pairing_add_color(DcPairing *pairing, DcImage *color, uint32_t timestamp);
void dc_pairing_add_depth(DcPairing *pairing, DcDepth *raw, uint32_t timestamp);

/* The streams have stopped: pairs what can be paired, and forgets the rest. */
void dc_pairing_flush(DcPairing *pairing);
/* They start again, on a new clock, after `seconds` without frames. */
void dc_pairing_resume(DcPairing *pairing, double seconds);
