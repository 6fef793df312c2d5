#include "annotator-server/rules/import.h"

#include "annotator-server/rules/images.h"
#include "annotator-server/rules/privacy.h"
#include "annotator-server/storage/classes.h"
#include "annotator-server/storage/columns.h"
#include "annotator-server/storage/scenes.h"
#include "lib/core/number.h"

#include <math.h>

/* Columns that would carry into exports what those must never hold. */
static const char private_columns[] = "(^|[^a-z])(serial|address|street|postcode|zip|gps|lat|lon|latitude|"
                                      "longitude|location|exif|e?-?mail|worker|"
                                      "participant|photographer|owner)([^a-z]|$)|^room([ _-]?name)?$";

static void take_classes(DcDb *db, DcImport *import)
{
    DcDataset *dataset = import->dataset;
    bool may_renumber = dataset->has_class_ids && dc_classes_are_unused(db);
    for (int i = 0; i < dataset->class_count; i++) {
        const DcClass *given = &dataset->classes[i];
        g_autofree char *columns = dc_columns_text(dc_columns_of(given->extra));
        int id = dc_class_find(db, given->name);
        if (!id)
            id = dc_class_insert(db, given->name, dataset->has_class_ids ? given->id : 0, columns);
        if (may_renumber && id != given->id && given->id > 0 && given->id < G_MAXINT / 2)
            dc_class_renumber(db, id, (int)given->id);
    }
    for (int i = 0; i < dataset->class_count; i++) {
        import->class_ids[i] = dc_class_find(db, dataset->classes[i].name);
        dc_dataset_remark(dataset, dataset->has_class_ids && import->class_ids[i] != dataset->classes[i].id,
                          "classes have another id in the project than in the dataset");
    }
}

static bool says_no(const DcDatasetImage *row, const char *column)
{
    const char *value = dc_extra_get(row->extra, column);
    return value && *value && strchr("0fFnN", *value);
}

static char *kept_columns(DcDb *db, DcDataset *dataset, const DcDatasetImage *row, const GRegex *is_private)
{
    static const char *const taken[] = {"calibration", "calibration_origin", "intrinsics_origin",
                                        "gold",        "publication",        "crowd_viewing",
                                        NULL};
    json_t *columns = dc_columns_of(row->extra), *value;
    const char *name;
    void *next;
    json_object_foreach_safe(columns, next, name, value)
    {
        bool hidden = g_regex_match(is_private, name, 0, NULL);
        dc_dataset_remark(dataset, hidden,
                          "cells of images were left out, as their columns' names mark them private");
        if (hidden || g_strv_contains(taken, name))
            json_object_del(columns, name);
    }
    g_autofree char *volunteer = dc_alias(db, "volunteer", dc_extra_get(row->extra, "volunteer"));
    if (volunteer)
        json_object_set_new(columns, "volunteer", json_string(volunteer));
    return dc_columns_text(columns);
}

static gint64 insert_image(DcDb *db, DcImport *import, int index, const GRegex *is_private)
{
    const DcDatasetImage *row = &import->dataset->images[index];
    const DcImportedImage *pictures = &import->images[index];
    char seconds[DC_NUMBER_SIZE];
    g_autofree char *columns = kept_columns(db, import->dataset, row, is_private);
    DcNewImage image = {
        .name = row->id,
        .scene = row->scene,
        .household = row->household,
        .fingerprint = pictures->fingerprint,
        .time = row->time_text || isnan(row->time) ? row->time_text
                                                   : dc_number_format(seconds, row->time, DC_EXACT),
        .calibration_origin = dc_extra_get(row->extra, "calibration_origin"),
        .intrinsics_origin = dc_extra_get(row->extra, "intrinsics_origin"),
        .extra = columns,
        .width = row->width,
        .height = row->height,
        .intrinsics = row->intrinsics,
        .consent = {0, pictures->fingerprint && !says_no(row, "crowd_viewing"), !says_no(row, "publication")},
    };
    dc_dataset_remark(import->dataset, !pictures->fingerprint,
                      "images have no colour picture, so no worker will get them");
    gint64 id = dc_image_insert(db, &image);
    dc_pictures_attach(db, id, &pictures->files);
    return id;
}

/* Leaves `*id` at 0 for an image that has been withdrawn. */
static bool find_or_insert(DcDb *db, DcImport *import, int index, const GRegex *is_private, gint64 *id,
                           GError **error)
{
    const char *name = import->dataset->images[index].id, *fingerprint = import->images[index].fingerprint;
    if (dc_removal_is_withdrawn(db, name, fingerprint)) {
        import->added.withdrawn_images++;
    } else if ((*id = dc_image_find(db, name))) {
        import->added.known_images++;
        if (fingerprint && !dc_image_has_fingerprint(db, *id, fingerprint))
            return dc_fail(error, DC_ERROR_CONFLICT,
                           "the project has another picture under this id; rename one of them");
    } else {
        import->added.images++;
        *id = insert_image(db, import, index, is_private);
    }
    return true;
}

static bool take_images(DcDb *db, DcImport *import, gint64 *ids, GError **error)
{
    const DcDataset *dataset = import->dataset;
    g_autoptr(GRegex) is_private = g_regex_new(private_columns, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(DcByImage) votes_of = dc_dataset_votes_by_image(dataset),
                         boxes_of = dc_dataset_boxes_by_image(dataset);
    g_autoptr(DcVoteImport) votes = dc_vote_import_new(db, import);
    for (int i = 0; i < dataset->image_count && !dc_db_failed(db); i++) {
        gint64 added_before = import->added.images;
        DcImageRow image;
        if (!find_or_insert(db, import, i, is_private, &ids[i], error) ||
            (dc_image_row_load(db, ids[i], &image) &&
             !dc_import_votes(votes, &image, votes_of->rows + votes_of->start[i],
                              votes_of->start[i + 1] - votes_of->start[i], error))) {
            g_prefix_error(error, "%s: image %s: ", dataset->source, dataset->images[i].id);
            return false;
        }
        if (!ids[i])
            continue;
        if (import->options.boxes != DC_BOXES_IGNORE)
            dc_import_boxes(db, import, i, ids[i], boxes_of->rows + boxes_of->start[i],
                            boxes_of->start[i + 1] - boxes_of->start[i]);
        if (import->added.images > added_before && !import->options.pending)
            dc_image_accept(db, &image);
        else
            dc_image_plan_hits(db, &image);
    }
    return true;
}

static void take_splits(DcDb *db, const DcDataset *dataset, const gint64 *ids)
{
    for (int i = 0; i < dataset->split_count; i++) {
        for (int part = 0; part < DC_PART_COUNT; part++) {
            const GArray *members = dataset->splits[i].parts[part];
            for (guint j = 0; j < members->len; j++)
                if (ids[g_array_index(members, int, j)])
                    dc_image_add_to_split(db, ids[g_array_index(members, int, j)], dataset->splits[i].name,
                                          dc_part_names[part]);
        }
    }
}

static bool take_withdrawals(DcDb *db, DcDataset *dataset, GError **error)
{
    for (int i = 0; i < dataset->withdrawn.count; i++) {
        const char *name = dataset->withdrawn.names[i];
        gint64 id = dc_image_find(db, name);
        dc_dataset_remark(dataset, id && !dc_removal_is_withdrawn(db, name, NULL),
                          "images of the project were withdrawn, as the dataset's withdrawn.csv lists them");
        dc_image_withdraw(db, id);
        if (!dc_removal_adopt(db, &(DcRemoval){.kind = DC_REMOVAL_WITHDRAWN, .subject = name}, error))
            return false;
    }
    return true;
}

bool dc_import_store(DcDb *db, DcImport *import, GError **error)
{
    g_autofree gint64 *ids = g_new0(gint64, import->dataset->image_count);
    gint64 hits_before = dc_hits_live_count(db);
    take_classes(db, import);
    if (!take_withdrawals(db, import->dataset, error) || !take_images(db, import, ids, error))
        return false;
    take_splits(db, import->dataset, ids);
    import->added.hits = MAX(dc_hits_live_count(db) - hits_before, 0);
    return dc_intake_publish(import->intake, db, error);
}
