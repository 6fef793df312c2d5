/* What a view shows of its object's shape and pattern, and the turn that lays one such view on another. */
#pragma once
#include "dataset-tools/objects/turntable/plate.h"
#include "dataset-tools/objects/views.h"

typedef struct DcSkin DcSkin;

/* `plate` must outlive the result. */
DcSkin *dc_skin_new(const DcCrop *crop, const DcPlate *plate);
void dc_skin_free(DcSkin *skin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSkin, dc_skin_free)

/* The radians that the plate turned between the two, from a guess that is right to a few degrees. Where the
 * views tell nothing, that is the guess. */
double dc_skin_turn(const DcSkin *from, const DcSkin *to, double guess);
