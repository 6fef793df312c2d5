#include "dataset-tools/video/label/match.h"

enum { THUMBNAIL = 16, SAME_GREY = 12 };

char *dc_frame_public_id(const DcVideo *video, int frame)
{
    const char *id = dc_video_image(video, frame)->id;
    return g_str_has_prefix(id, video->name) ? g_strdup(id) : g_strdup_printf("%s_%s", video->name, id);
}

static DcImage *load_thumbnail(const DcDataset *dataset, int image, GError **error)
{
    g_autoptr(DcImage) grey = dc_dataset_load_color(dataset, image, 1, error);
    return grey ? dc_image_resize(grey, THUMBNAIL, THUMBNAIL) : NULL;
}

/* Half of the picture is enough: a maintainer may have blacked out parts. */
static bool check_picture(const DcVideo *video, int frame, const DcDataset *dataset, int image,
                          GError **error)
{
    const DcDatasetImage *row = &dataset->images[image];
    if (row->width && (row->width != video->sensor.width || row->height != video->sensor.height))
        return dc_fail(error, DC_ERROR_FORMAT, "%s: image %s is %dx%d, but the video's frames are %dx%d",
                       dataset->source, row->id, row->width, row->height, video->sensor.width,
                       video->sensor.height);
    g_autofree char *path = dc_dataset_find_media(dataset, image, DC_MEDIA_COLOR);
    if (!path)
        return true;
    g_autoptr(DcImage) theirs = load_thumbnail(dataset, image, error);
    g_autoptr(DcImage) ours = theirs ? load_thumbnail(video->dataset, video->images[frame], error) : NULL;
    if (!ours)
        return false;
    int same = 0;
    for (int i = 0; i < THUMBNAIL * THUMBNAIL; i++)
        same += abs(theirs->pixels[i] - ours->pixels[i]) <= SAME_GREY;
    return 2 * same >= THUMBNAIL * THUMBNAIL ||
           dc_fail(error, DC_ERROR_FORMAT,
                   "%s: image %s is another picture than the frame of that name in %s", dataset->source,
                   row->id, video->dataset->source);
}

int *dc_match_frames(const DcVideo *video, const DcDataset *dataset, GError **error)
{
    g_autofree int *images = g_new(int, video->frame_count);
    bool has_public_ids = false;
    for (int frame = 0; frame < video->frame_count; frame++) {
        g_autofree char *id = dc_frame_public_id(video, frame);
        images[frame] = dc_dataset_find_image(dataset, id);
        has_public_ids |= images[frame] >= 0;
    }
    for (int frame = 0; frame < video->frame_count; frame++) {
        if (!has_public_ids)
            images[frame] = dc_dataset_find_image(dataset, dc_video_image(video, frame)->id);
        if (images[frame] >= 0 && !check_picture(video, frame, dataset, images[frame], error))
            return NULL;
    }
    return g_steal_pointer(&images);
}
