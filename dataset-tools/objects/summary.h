/* What an object set holds, for `stats` and for releases. */
#pragma once
#include "dataset-tools/objects/hierarchy.h"
#include "dataset-tools/objects/views.h"

typedef struct {
    const DcObjectSet *set;
    DcHierarchy *hierarchy;
    json_t *counts;  /* follows schemas/objects.schema.json, without the tree */
    char **captions; /* for each category: "3 objects, 190 views" */
} DcObjectSummary;

/* `table` corrects the hierarchy, and may be NULL. The set must outlive the result. */
DcObjectSummary *dc_object_summary_new(const DcObjectSet *set, const char *table, GError **error);
void dc_object_summary_free(DcObjectSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcObjectSummary, dc_object_summary_free)

json_t *dc_object_summary_json(const DcObjectSummary *summary);
/* Such as "60 views of 2 objects in 1 category". Free with g_free. */
char *dc_object_set_describe(const DcObjectSet *set);
void dc_object_summary_print(const DcObjectSummary *summary);
bool dc_object_summary_save_report(const DcObjectSummary *summary, const char *title, const char *path,
                                   GError **error);
