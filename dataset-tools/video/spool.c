#include "dataset-tools/video/spool.h"

#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <sys/uio.h>

enum { FUSING_SIDE = 320, SHARE_OF_FREE_SPACE = 4 };
static const guint64 MAX_BYTES = 2ULL << 30;

struct DcSpool {
    const DcVideo *video;
    DcSensor sketched, reduced;
    int file;
    size_t sketch_bytes, frame_bytes;
    guint64 room; /* in frames */
    bool *kept;   /* by frame */
};

int dc_fusing_factor(const DcVideo *video)
{
    return dc_sensor_factor_for(&video->sensor, FUSING_SIDE);
}

DcSpool *dc_spool_new(const DcVideo *video, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "spool-XXXXXX", NULL);
    DcSpool *spool = g_new(DcSpool, 1);
    *spool = (DcSpool){video, dc_sketch_sensor(&video->sensor),
                       dc_sensor_reduced(&video->sensor, dc_fusing_factor(video)), g_mkstemp(path),
                       .kept = g_new0(bool, video->frame_count)};
    spool->sketch_bytes = 2 * sizeof(float) * dc_sensor_pixels(&spool->sketched);
    spool->frame_bytes = spool->sketch_bytes + (sizeof(float) + 3) * dc_sensor_pixels(&spool->reduced);
    struct statvfs disk;
    if (spool->file >= 0 && g_unlink(path) == 0 && fstatvfs(spool->file, &disk) == 0)
        spool->room =
            MIN(MAX_BYTES, (guint64)disk.f_bavail * disk.f_frsize / SHARE_OF_FREE_SPACE) / spool->frame_bytes;
    return spool;
}

void dc_spool_free(DcSpool *spool)
{
    if (!spool)
        return;
    if (spool->file >= 0)
        g_close(spool->file, NULL);
    g_free(spool->kept);
    g_free(spool);
}

typedef ssize_t Transfer(int file, const struct iovec *parts, int count, off_t offset);

static bool transfer_sketch(const DcSpool *spool, Transfer *transfer, int frame, const DcSketch *sketch)
{
    struct iovec parts[] = {{sketch->depth, spool->sketch_bytes / 2},
                            {sketch->grey, spool->sketch_bytes / 2}};
    return transfer(spool->file, parts, 2, (off_t)(frame * spool->frame_bytes)) ==
           (ssize_t)spool->sketch_bytes;
}

static bool transfer_reduced(const DcSpool *spool, Transfer *transfer, int frame, void *depth, DcImage *color)
{
    size_t pixels = dc_sensor_pixels(&spool->reduced);
    struct iovec parts[] = {{depth, sizeof(float) * pixels}, {color->pixels, 3 * pixels}};
    return transfer(spool->file, parts, 2, (off_t)(frame * spool->frame_bytes + spool->sketch_bytes)) ==
           (ssize_t)(spool->frame_bytes - spool->sketch_bytes);
}

/* Several times faster than resizing, for the usual video. */
static DcImage *halve(const DcImage *color)
{
    DcImage *half = dc_image_new(color->width / 2, color->height / 2, 3);
    size_t stride = 3 * (size_t)color->width;
    g_autofree uint8_t *means = g_malloc(stride);
    uint8_t *to = half->pixels;
    for (size_t y = 0, width = half->width, height = half->height; y < height; y++) {
        const uint8_t *above = color->pixels + 2 * y * stride, *below = above + stride;
        for (size_t i = 0; i < stride - 3; i++)
            means[i] = (uint8_t)((above[i] + above[i + 3] + below[i] + below[i + 3] + 2) / 4);
        for (size_t x = 0; x < width; x++, to += 3)
            memcpy(to, means + 6 * x, 3);
    }
    return half;
}

static DcImage *reduce(const DcSpool *spool, const DcVideoFrame *loaded, float **depth)
{
    *depth = dc_depth_reduce(loaded->depth, &spool->video->sensor, dc_fusing_factor(spool->video));
    if (dc_fusing_factor(spool->video) == 2)
        return halve(loaded->color);
    return dc_image_resize(loaded->color, spool->reduced.width, spool->reduced.height);
}

void dc_spool_keep(DcSpool *spool, int frame, const DcVideoFrame *loaded, const DcSketch *sketch)
{
    if ((guint64)frame >= spool->room)
        return;
    g_autofree float *depth = NULL;
    g_autoptr(DcImage) color = reduce(spool, loaded, &depth);
    spool->kept[frame] = transfer_sketch(spool, pwritev, frame, sketch) &&
                         transfer_reduced(spool, pwritev, frame, depth, color);
}

DcSketch *dc_spool_sketch(const DcSpool *spool, int frame, GError **error)
{
    g_autoptr(DcSketch) sketch = g_new(DcSketch, 1);
    *sketch =
        (DcSketch){spool->sketched, g_malloc(spool->sketch_bytes / 2), g_malloc(spool->sketch_bytes / 2)};
    if (spool->kept[frame] && transfer_sketch(spool, preadv, frame, sketch))
        return g_steal_pointer(&sketch);
    g_autoptr(DcVideoFrame) loaded = dc_video_load(spool->video, frame, error);
    return loaded ? dc_sketch_new(loaded->color, loaded->depth, &spool->video->sensor) : NULL;
}

DcImage *dc_spool_reduced(const DcSpool *spool, int frame, float **depth, GError **error)
{
    g_autoptr(DcImage) color = dc_image_new(spool->reduced.width, spool->reduced.height, 3);
    g_autofree float *metres = g_new(float, dc_sensor_pixels(&spool->reduced));
    if (spool->kept[frame] && transfer_reduced(spool, preadv, frame, metres, color)) {
        *depth = g_steal_pointer(&metres);
        return g_steal_pointer(&color);
    }
    g_autoptr(DcVideoFrame) loaded = dc_video_load(spool->video, frame, error);
    return loaded ? reduce(spool, loaded, depth) : NULL;
}
