#include "dataset-tools/eval/fit.h"

enum { LEAST_IMAGES = 8 }; /* fewer may all lie in one part by chance */
enum { DETECTED = 1, SCORED = 2 };

/* How many of the part's images have the mark; one that is listed twice counts once. */
static int count_marked(const GArray *part, const guint8 *marks, int mark, int image_count)
{
    g_autofree bool *seen = g_new0(bool, image_count);
    int count = 0;
    for (guint i = 0; i < part->len; i++) {
        int image = g_array_index(part, int, i);
        count += (marks[image] & mark) && !seen[image];
        seen[image] = true;
    }
    return count;
}

bool dc_detections_fit(const DcDataset *dataset, const GArray *detections, const GArray *images,
                       GError **error)
{
    g_autofree guint8 *marks = g_new0(guint8, dataset->image_count + 1);
    int detected = 0, detected_and_scored = 0;
    for (guint i = 0; i < detections->len; i++) {
        guint8 *mark = &marks[g_array_index(detections, DcDetection, i).image];
        detected += !*mark;
        *mark = DETECTED;
    }
    for (guint i = 0; i < images->len; i++) {
        guint8 *mark = &marks[g_array_index(images, int, i)];
        detected_and_scored += *mark == DETECTED;
        *mark |= SCORED;
    }
    bool narrowed = (int)images->len < dataset->image_count;
    if (detected < LEAST_IMAGES || (narrowed && detected_and_scored == detected))
        return true;
    for (int i = 0; i < dataset->split_count; i++) {
        const DcSplit *split = &dataset->splits[i];
        const GArray *test = split->parts[DC_PART_TEST];
        if (count_marked(test, marks, DETECTED, dataset->image_count) == detected &&
            count_marked(test, marks, SCORED, dataset->image_count) < (int)images->len)
            return dc_fail(
                error, DC_ERROR_CONFLICT,
                "the detections lie in %d images, all in the test part of split %s, but other images "
                "would be scored; give --split %s%s",
                detected, split->name, split->name,
                narrowed ? " for them" : ", or --split none to score every image");
    }
    return true;
}
