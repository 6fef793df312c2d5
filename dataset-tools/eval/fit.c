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

/* The class of the object under a detection: its own if one of them is, and -1 if there is none. */
static int class_under(const DcDataset *dataset, const DcByImage *boxes, const DcDetection *found)
{
    int under = -1;
    for (size_t row = boxes->start[found->image]; row < boxes->start[found->image + 1]; row++) {
        const DcDatasetBox *truth = &dataset->boxes[boxes->rows[row]];
        if (under != found->class_index && dc_box_iou(truth->box, found->box) >= 0.5)
            under = truth->class_index;
    }
    return under;
}

void dc_detections_remark_on_classes(DcDataset *dataset, const GArray *detections)
{
    g_autofree const DcDetection **surest = g_new0(const DcDetection *, dataset->image_count + 1);
    for (guint i = 0; i < detections->len; i++) {
        const DcDetection *found = &g_array_index(detections, DcDetection, i);
        if (!surest[found->image] || found->score > surest[found->image]->score)
            surest[found->image] = found;
    }
    g_autoptr(DcByImage) boxes = dc_dataset_boxes_by_image(dataset);
    int right = 0, wrong = 0;
    g_autofree char *remark = NULL;
    for (int image = 0; image < dataset->image_count; image++) {
        int under = surest[image] ? class_under(dataset, boxes, surest[image]) : -1;
        if (under < 0)
            continue;
        right += under == surest[image]->class_index;
        if (under != surest[image]->class_index && wrong++ == 0)
            remark = g_strdup_printf(
                "are the class numbers shifted? Images whose surest detection lies on an "
                "object of another class, as \"%s\" does on \"%s\"",
                dataset->classes[surest[image]->class_index].name, dataset->classes[under].name);
    }
    if (wrong >= LEAST_IMAGES && wrong > 3 * right)
        dc_dataset_remark(dataset, wrong, remark);
}
