#include "dataset-tools/detect/level.h"

#include "dataset-tools/detect/kernels/kernels.h"

#include <string.h>

void dc_level_store(DcLevel *level, DcFeature feature, int y, const float *rows, int room)
{
    const DcDetectKernels *kernels = dc_detect_kernels();
    int first = dc_features_groups_before(level->features, feature);
    int channels = dc_feature_info(feature)->channels;
    for (int channel = 0; channel < channels; channel += DC_GROUP) {
        uint8_t *row = (uint8_t *)dc_level_cell(level, first + channel / DC_GROUP, 0, y);
        kernels->pack_group(rows + channel * room, room, level->columns, row);
        memset(row + DC_GROUP * level->columns, 0, DC_GROUP * DC_LANES_MAX);
    }
    for (int channel = 0; level->exact && channel < channels; channel++) {
        float *row = level->exact + (DC_GROUP * first + channel) * level->plane + y * level->stride;
        for (int x = 0; x < level->columns; x++)
            row[x] = MIN(rows[channel * room + x], DC_CELL_MAX);
    }
}
