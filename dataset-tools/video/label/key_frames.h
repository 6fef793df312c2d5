/* Chooses the frames that go to the crowd: few, sharp, and together showing everything from close by. */
#pragma once
#include "dataset-tools/video/label/space.h"
#include "dataset-tools/video/scene/scene.h"

/* At most `count` tracked frames (int), in order. `coverage` gets the share that they show of all but the
 * floors, walls and tables. */
GArray *dc_choose_key_frames(const DcVideoScene *scene, const DcSpace *space, int count, double *coverage,
                             GError **error);
