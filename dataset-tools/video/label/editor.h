/* Changes to a scene's labels, with undo. Each is on disk before it counts. Not thread-safe. */
#pragma once
#include "dataset-tools/video/label/labels.h"
#include "dataset-tools/video/label/space.h"

typedef struct {
    const DcVideoScene *scene;
    const DcSpace *space;
    DcLabels *labels;
    GQueue past, future; /* of json_t: labels documents, the nearest first */
    gint64 revision;
} DcLabelEditor;

/* The caller holds dc_labels_lock. */
DcLabelEditor *dc_label_editor_open(const DcVideoScene *scene, const DcSpace *space, GError **error);
void dc_label_editor_free(DcLabelEditor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcLabelEditor, dc_label_editor_free)

/* `edit` has the `revision` that it was made on, an `action`, and for most the number of an `object`:
 *
 *     grow     from `surfel`, within `reach` metres; `on_shelf` leaves out small level surfaces too
 *     paint    the surfels in `runs`
 *     name     gives `class` and `instance`
 *     delete, undo, redo
 *
 * grow and paint add unlabelled surfels, to a new object if `object` is 0, or with `remove` take them away.
 * `number` gets the object that was changed, or 0. */
bool dc_label_editor_apply(DcLabelEditor *editor, json_t *edit, int *number, GError **error);

/* The labels document with `revision`, `can_undo` and `can_redo`. */
json_t *dc_label_editor_state(const DcLabelEditor *editor);
