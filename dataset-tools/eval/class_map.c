#include "dataset-tools/eval/results.h"
#include "lib/core/table.h"

GPtrArray *dc_class_map_load(DcDataset *dataset, const char *path, DcEvalOptions *options, GError **error)
{
    g_autoptr(DcTable) table = dc_table_open(path, (const char *[]){"class", "group", NULL}, error);
    if (!table)
        return NULL;
    g_autofree const char **groups = g_new0(const char *, dataset->class_count + 1);
    int status;
    while ((status = dc_table_next(table, error)) > 0) {
        int index = dc_dataset_find_class(dataset, dc_table_text(table, dc_table_column(table, "class")));
        const char *group = dc_dataset_intern(dataset, dc_table_text(table, dc_table_column(table, "group")));
        if (index >= 0 && groups[index] && groups[index] != group) {
            dc_table_fail(table, error, "class \"%s\" is in two groups; keep one row",
                          dataset->classes[index].name);
            return NULL;
        }
        dc_dataset_remark(dataset, index < 0, "rows of the class map that name no class of the dataset");
        if (index >= 0)
            groups[index] = group;
    }
    return status < 0 ? NULL : dc_class_map_new(dataset, groups, options);
}

GPtrArray *dc_class_map_new(DcDataset *dataset, const char *const *groups, DcEvalOptions *options)
{
    DcNames names = {0};
    int *map = g_new(int, dataset->class_count + 1);
    for (int i = 0; i < dataset->class_count; i++) {
        const char *group = groups[i] ? groups[i] : dataset->classes[i].name;
        map[i] = *group ? dc_dataset_add_name(dataset, &names, group) : -1;
    }
    options->class_map = map;
    options->group_count = names.count;
    options->group_names = names.names;
    GPtrArray *owner = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(owner, map);
    g_ptr_array_add(owner, g_steal_pointer(&names.names));
    dc_names_clear(&names);
    return owner;
}
