#include "dataset-tools/objects/levels.h"

#include "dataset-tools/eval/results.h"
#include "dataset-tools/objects/hierarchy.h"

bool dc_dataset_class_by_instance(DcDataset *dataset, GError **error)
{
    int categories = dataset->class_count;
    for (DcDatasetBox *box = dataset->boxes; box < dataset->boxes + dataset->box_count; box++) {
        if (!box->instance)
            continue;
        int category = box->class_index, known = dataset->class_count;
        box->class_index = dc_dataset_add_class(dataset, box->instance);
        for (int image = 0;
             dataset->has_labelled && box->class_index == known && image < dataset->image_count; image++)
            if (dc_dataset_is_labelled(dataset, image, category))
                dc_dataset_set_labelled(dataset, image, box->class_index);
    }
    return dataset->class_count > categories ||
           dc_fail(error, DC_ERROR_NOT_FOUND,
                   "%s: --level " DC_LEVEL_INSTANCE " needs boxes with an `instance` column",
                   dataset->source);
}

GPtrArray *dc_class_map_of_level(DcDataset *dataset, const char *level, const char *table,
                                 DcEvalOptions *options, GError **error)
{
    g_autoptr(DcHierarchy) hierarchy = dc_hierarchy_of_dataset(dataset, table, error);
    g_auto(GStrv) groups = hierarchy ? dc_hierarchy_groups(hierarchy, level, error) : NULL;
    return groups ? dc_class_map_new(dataset, (const char *const *)groups, options) : NULL;
}
