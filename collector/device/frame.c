#include "collector/device/frame.h"

DcFrame *dc_frame_new(void)
{
    return g_atomic_rc_box_new0(DcFrame);
}

DcFrame *dc_frame_ref(DcFrame *frame)
{
    return g_atomic_rc_box_acquire(frame);
}

static void clear(void *data)
{
    DcFrame *frame = data;
    g_clear_pointer(&frame->color, dc_image_free);
    g_clear_pointer(&frame->raw, dc_depth_free);
    dc_registration_unref(frame->registration);
}

void dc_frame_unref(DcFrame *frame)
{
    if (frame)
        g_atomic_rc_box_release_full(frame, clear);
}

DcDepth *dc_frame_depth(const DcFrame *frame)
{
    return dc_registration_apply(frame->registration, frame->raw, NULL);
}
