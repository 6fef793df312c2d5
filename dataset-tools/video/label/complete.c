#include "dataset-tools/video/label/complete.h"

#include "dataset-tools/video/label/grow.h"

typedef struct {
    const DcSpace *space;
    const bool *is_background;
    const DcLabels *labels;
    DcPoint centre;
    float reach_squared;
} Completion;

static bool is_unseen_part(int surfel, void *data)
{
    const Completion *completion = data;
    const DcSpace *space = completion->space;
    return !completion->labels->of[surfel] && !completion->is_background[surfel] &&
           !dc_space_surface(space, surfel, DC_PATCH_LARGE) &&
           dc_point_distance_squared(space->surfels->all[surfel].position, completion->centre) <
               completion->reach_squared;
}

void dc_complete_object(const DcSpace *space, const bool *is_background, DcLabels *labels, int number)
{
    const DcSurfel *all = space->surfels->all;
    g_autoptr(GArray) surfels = g_array_new(false, false, sizeof(int));
    Completion completion = {.space = space, .is_background = is_background, .labels = labels};
    for (int i = 0; i < labels->surfel_count; i++) {
        if (labels->of[i] != number)
            continue;
        g_array_append_val(surfels, i);
        completion.centre = dc_point_step(completion.centre, 1 / (float)surfels->len,
                                          dc_point_sub(all[i].position, completion.centre));
    }
    for (guint i = 0; i < surfels->len; i++) {
        DcPoint position = all[g_array_index(surfels, int, i)].position;
        completion.reach_squared =
            MAX(completion.reach_squared, 4 * dc_point_distance_squared(position, completion.centre));
    }
    g_autofree bool *taken = g_new0(bool, labels->surfel_count);
    dc_space_flood(space, surfels, taken, is_unseen_part, &completion);
    dc_grow_foot(space, surfels, taken);
    for (guint i = 0; i < surfels->len; i++) {
        int surfel = g_array_index(surfels, int, i);
        labels->of[surfel] = labels->of[surfel] ? labels->of[surfel] : (uint8_t)number;
    }
}
