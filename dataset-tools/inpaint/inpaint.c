#include "dataset-tools/inpaint/inpaint.h"

#include "dataset-tools/inpaint/methods.h"

const char *const dc_inpaint_method_names[] = {"curvature", "median", NULL};

static bool has_reading(const DcDepth *depth)
{
    for (size_t i = 0; i < (size_t)depth->width * depth->height; i++)
        if (dc_depth_is_reading(depth->mm[i]))
            return true;
    return false;
}

DcDepth *dc_inpaint(const DcDepth *depth, DcInpaintMethod method, GError **error)
{
    if (!has_reading(depth)) {
        dc_fail(error, DC_ERROR_NOT_FOUND,
                "has no depth reading at all, so there is nothing to fill it from");
        return NULL;
    }
    g_autoptr(DcDepth) filled = dc_depth_copy(depth);
    if (method == DC_INPAINT_MEDIAN)
        dc_inpaint_median(filled);
    else if (!dc_inpaint_curvature(filled, error))
        return NULL;
    return g_steal_pointer(&filled);
}
