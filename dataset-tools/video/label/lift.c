#include "dataset-tools/video/label/lift.h"

#include "dataset-tools/video/label/carve.h"
#include "dataset-tools/video/label/grow.h"
#include "dataset-tools/video/label/match.h"
#include "lib/core/progress.h"

static const double SAME_OBJECT = 0.4; /* the share of the smaller set of surfels that both have */
/* A frame that shows less of an object than this, and has no box for it, does not speak against it. */
static const double PLAIN_SIGHT = 0.3;
static const double MIN_UPHELD = 0.3; /* of the surfels of an object's largest box */

typedef struct {
    int surfel, votes;
} Member;

typedef struct {
    int class_index;
    GArray *members; /* of Member */
    guint largest;   /* the most surfels from one box */
    int last_frame;
} Found;

typedef struct {
    const DcVideoScene *scene;
    const DcSpace *space;
    const DcDataset *dataset;
    const DcByImage *boxes;
    GPtrArray *found;
    bool *marks;         /* by surfel; all false between uses */
    bool *is_background; /* by surfel: seen outside every box */
    DcLiftSummary *summary;
} Lift;

static void free_found(void *data)
{
    Found *found = data;
    g_array_unref(found->members);
    g_free(found);
}

static Member *member_at(const Found *found, guint index)
{
    return &g_array_index(found->members, Member, index);
}

static void set_marks(Lift *lift, const Found *found, bool value)
{
    for (guint i = 0; i < found->members->len; i++)
        lift->marks[member_at(found, i)->surfel] = value;
}

/* Makes one object of a box's surfels and those of its class that share them. Two boxes of a frame are two
 * objects. */
static void add_carving(Lift *lift, int frame, int class_index, const GArray *surfels)
{
    Found *fresh = g_new(Found, 1);
    *fresh = (Found){class_index, g_array_new(false, false, sizeof(Member)), surfels->len, frame};
    for (guint i = 0; i < surfels->len; i++)
        g_array_append_vals(fresh->members, &(Member){g_array_index(surfels, int, i), 0}, 1);
    set_marks(lift, fresh, true);
    for (guint f = lift->found->len; f-- > 0;) {
        const Found *other = lift->found->pdata[f];
        guint shared = 0;
        for (guint i = 0;
             other->class_index == class_index && other->last_frame != frame && i < other->members->len; i++)
            shared += lift->marks[member_at(other, i)->surfel];
        if (shared < SAME_OBJECT * MIN(other->members->len, surfels->len))
            continue;
        for (guint i = 0; i < other->members->len; i++)
            if (!lift->marks[member_at(other, i)->surfel])
                g_array_append_vals(fresh->members, member_at(other, i), 1);
        set_marks(lift, other, true);
        fresh->largest = MAX(fresh->largest, other->largest);
        g_ptr_array_remove_index(lift->found, f);
    }
    set_marks(lift, fresh, false);
    g_ptr_array_add(lift->found, fresh);
}

static void carve_frame(Lift *lift, const DcSight *sight, int frame, int image)
{
    g_autoptr(DcCarver) carver = dc_carver_new(lift->space, sight);
    for (size_t i = lift->boxes->start[image]; i < lift->boxes->start[image + 1]; i++) {
        const DcDatasetBox *box = &lift->dataset->boxes[lift->boxes->rows[i]];
        g_autoptr(GArray) surfels = box->crowd ? NULL : dc_carve_box(carver, box->box);
        lift->summary->boxes++;
        if (surfels)
            add_carving(lift, frame, box->class_index, surfels);
        else
            lift->summary->unplaced++;
    }
}

/* `class_index` -1 is any class. */
static bool is_boxed(const Lift *lift, int image, int class_index, DcSighting at)
{
    for (size_t i = lift->boxes->start[image]; i < lift->boxes->start[image + 1]; i++) {
        const DcDatasetBox *box = &lift->dataset->boxes[lift->boxes->rows[i]];
        if ((class_index < 0 || box->class_index == class_index) && dc_box_holds(box->box, at))
            return true;
    }
    return false;
}

static void vote_on(const Lift *lift, const DcSight *sight, int image, Found *found)
{
    g_autofree int *votes = g_new0(int, found->members->len);
    int boxed = 0, seen = 0;
    for (guint i = 0; i < found->members->len; i++) {
        DcSighting at = dc_sight_find(sight, &lift->scene->surfels->all[member_at(found, i)->surfel]);
        if (at.is_seen)
            votes[i] = is_boxed(lift, image, found->class_index, at) ? 1 : -1;
        seen += at.is_seen;
        boxed += votes[i] > 0;
    }
    bool is_missed = 2 * boxed < seen;
    if (is_missed && (seen < PLAIN_SIGHT * found->largest ||
                      !dc_dataset_is_labelled(lift->dataset, image, found->class_index)))
        return;
    /* Workers overlook an object more often than they agree on one that is not there. */
    for (guint i = 0; i < found->members->len; i++)
        member_at(found, i)->votes += votes[i] * (is_missed ? 1 : 2);
}

static void vote_in_frame(Lift *lift, const DcSight *sight, G_GNUC_UNUSED int frame, int image)
{
    for (guint f = 0; f < lift->found->len; f++)
        vote_on(lift, sight, image, lift->found->pdata[f]);
    const DcSurfels *surfels = lift->scene->surfels;
    for (int i = 0; i < surfels->count; i++) {
        DcSighting at = dc_sight_find(sight, &surfels->all[i]);
        lift->is_background[i] |= at.is_seen && !is_boxed(lift, image, -1, at);
    }
}

static bool visit_frames(Lift *lift, const int *images, void (*visit)(Lift *, const DcSight *, int, int),
                         DcProgress *progress, GError **error)
{
    for (int frame = 0; frame < lift->scene->video->frame_count; frame++) {
        if (images[frame] < 0)
            continue;
        g_autoptr(DcSight) sight = dc_sight_new(lift->scene, frame, error);
        if (!sight)
            return false;
        visit(lift, sight, frame, images[frame]);
        dc_progress_advance(progress, 1);
    }
    return true;
}

static int smallest_first(const void *a, const void *b)
{
    return (int)(*(Found *const *)a)->largest - (int)(*(Found *const *)b)->largest;
}

/* Labels the surfels that the vote upholds, unless too few are left or they belong to others already. */
static bool settle_object(Lift *lift, const Found *found, DcLabels *labels, GError **error)
{
    guint boxed = 0, denied = 0, unclaimed = 0;
    for (guint i = 0; i < found->members->len; i++) {
        const Member *member = member_at(found, i);
        boxed += member->votes > 0;
        denied += member->votes < 0;
        unclaimed += member->votes >= 0 && !labels->of[member->surfel];
    }
    bool is_outvoted = boxed < MIN_UPHELD * MIN(found->largest, denied);
    lift->summary->outvoted += is_outvoted;
    if (is_outvoted || 2 * unclaimed <= found->members->len - denied)
        return true;
    int number = dc_labels_add(labels, error);
    if (!number ||
        !dc_labels_name(labels, number, lift->dataset->classes[found->class_index].name, "", error))
        return false;
    labels->objects[number].is_lifted = true;
    lift->summary->objects++;
    for (guint i = 0; i < found->members->len; i++) {
        const Member *member = member_at(found, i);
        lift->is_background[member->surfel] |= member->votes < 0;
        if (member->votes >= 0 && !labels->of[member->surfel])
            labels->of[member->surfel] = (uint8_t)number;
    }
    return true;
}

typedef struct {
    const Lift *lift;
    const DcLabels *labels;
    DcPoint centre;
    float reach_squared;
} Completion;

static bool is_unseen_part(int surfel, void *data)
{
    const Completion *completion = data;
    const DcSpace *space = completion->lift->space;
    return !completion->labels->of[surfel] && !completion->lift->is_background[surfel] &&
           !dc_space_surface(space, surfel, DC_PATCH_LARGE) &&
           dc_point_distance_squared(space->surfels->all[surfel].position, completion->centre) <
               completion->reach_squared;
}

/* To at most twice its radius. */
static void complete_object(Lift *lift, DcLabels *labels, int number)
{
    const DcSurfel *all = lift->scene->surfels->all;
    g_autoptr(GArray) surfels = g_array_new(false, false, sizeof(int));
    Completion completion = {.lift = lift, .labels = labels};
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
    dc_space_flood(lift->space, surfels, lift->marks, is_unseen_part, &completion);
    dc_grow_foot(lift->space, surfels, lift->marks);
    for (guint i = 0; i < surfels->len; i++) {
        int surfel = g_array_index(surfels, int, i);
        lift->marks[surfel] = false;
        labels->of[surfel] = labels->of[surfel] ? labels->of[surfel] : (uint8_t)number;
    }
}

static bool write_labels(Lift *lift, const int *images, DcLabels *labels, GError **error)
{
    for (int number = 1; number <= DC_MAX_OBJECT; number++)
        if (labels->objects[number].is_lifted)
            dc_labels_remove(labels, number);
    /* A cup on a chair is in the chair's box too. */
    g_ptr_array_sort(lift->found, smallest_first);
    for (guint f = 0; f < lift->found->len; f++)
        if (!settle_object(lift, lift->found->pdata[f], labels, error))
            return false;
    for (int number = 1; number <= DC_MAX_OBJECT; number++)
        if (labels->objects[number].is_lifted)
            complete_object(lift, labels, number);

    g_ptr_array_set_size(labels->searched, 0);
    for (int class_index = 0; class_index < lift->dataset->class_count; class_index++) {
        bool is_finished = true;
        for (int frame = 0; frame < lift->scene->video->frame_count; frame++)
            is_finished &=
                images[frame] < 0 || dc_dataset_is_labelled(lift->dataset, images[frame], class_index);
        if (is_finished)
            g_ptr_array_add(labels->searched, g_strdup(lift->dataset->classes[class_index].name));
    }
    return true;
}

bool dc_lift_boxes(const DcVideoScene *scene, const DcSpace *space, const DcDataset *dataset,
                   DcLabels *labels, DcLiftSummary *summary, GError **error)
{
    *summary = (DcLiftSummary){0};
    g_autofree int *images = dc_match_frames(scene->video, dataset, error);
    if (!images)
        return false;
    for (int frame = 0; frame < scene->video->frame_count; frame++) {
        images[frame] = scene->trajectory->tracked[frame] ? images[frame] : -1;
        summary->frames += images[frame] >= 0;
    }
    if (summary->frames == 0)
        return dc_fail(
            error, DC_ERROR_NOT_FOUND,
            "%s: none of its images is a tracked frame of %s; label those from `depthcrowd key-frames`",
            dataset->source, scene->folder);

    g_autoptr(DcByImage) boxes = dc_dataset_boxes_by_image(dataset);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_found);
    g_autofree bool *marks = g_new0(bool, scene->surfels->count);
    g_autofree bool *is_background = g_new0(bool, scene->surfels->count);
    g_autoptr(DcProgress) progress = dc_progress_new("Lifting", 2 * (size_t)summary->frames);
    Lift lift = {scene, space, dataset, boxes, found, marks, is_background, summary};
    if (!visit_frames(&lift, images, carve_frame, progress, error))
        return false;
    if (summary->boxes == 0)
        return dc_fail(error, DC_ERROR_NOT_FOUND,
                       "%s: has no boxes in this video's frames; export it when the crowd is done",
                       dataset->source);
    return visit_frames(&lift, images, vote_in_frame, progress, error) &&
           write_labels(&lift, images, labels, error);
}
