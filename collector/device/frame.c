#include "collector/device/frame.h"

DcFrame *dc_frame_new(void)
{
    return dc_frame_ref(g_new0(DcFrame, 1));
}

DcFrame *dc_frame_ref(DcFrame *frame)
{
    frame->references++;
    return frame;
}

void dc_frame_unref(DcFrame *frame)
{
    if (!frame || --frame->references > 0)
        return;
    g_clear_pointer(&frame->color, dc_image_free);
    g_clear_pointer(&frame->raw, dc_depth_free);
    dc_registration_unref(frame->registration);
    g_free(frame);
}

DcDepth *dc_frame_depth(const DcFrame *frame)
{
    return dc_registration_apply(frame->registration, frame->raw, NULL);
}
