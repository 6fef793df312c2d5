#include "dataset-tools/video/label/finds.h"

/* Shares of the smaller set of surfels that both have. */
static const double SAME_VIEW = 0.4, SAME_OBJECT = 0.03;

static void free_find(void *data)
{
    DcFind *find = data;
    g_array_unref(find->members);
    g_ptr_array_unref(find->boxes);
    g_free(find);
}

DcFinds *dc_finds_new(int surfel_count)
{
    DcFinds *finds = g_new(DcFinds, 1);
    *finds = (DcFinds){g_ptr_array_new_with_free_func(free_find), g_new0(bool, surfel_count)};
    return finds;
}

void dc_finds_free(DcFinds *finds)
{
    if (!finds)
        return;
    g_ptr_array_unref(finds->all);
    g_free(finds->marks);
    g_free(finds);
}

bool dc_find_has_image(const DcFind *find, int image)
{
    for (guint i = 0; i < find->boxes->len; i++)
        if (((const DcDatasetBox *)find->boxes->pdata[i])->image == image)
            return true;
    return false;
}

static void set_marks(DcFinds *finds, const DcFind *find, bool value)
{
    for (guint i = 0; i < find->members->len; i++)
        finds->marks[dc_find_member(find, i)->surfel] = value;
}

/* The surfels of `marked` are marked. */
static bool is_same(const DcFinds *finds, const DcFind *marked, const DcFind *other, double share)
{
    if (other->class_index != marked->class_index)
        return false;
    guint shared = 0;
    for (guint i = 0; i < other->members->len; i++)
        shared += finds->marks[dc_find_member(other, i)->surfel];
    bool is_alike = shared >= share * MIN(other->members->len, marked->members->len);
    for (guint i = 0; is_alike && i < marked->boxes->len; i++)
        is_alike = !dc_find_has_image(other, ((const DcDatasetBox *)marked->boxes->pdata[i])->image);
    return is_alike;
}

/* Lets `find` swallow the others that are the same object, and puts it last. */
static void join(DcFinds *finds, DcFind *find, double share)
{
    set_marks(finds, find, true);
    for (guint f = finds->all->len; f-- > 0;) {
        const DcFind *other = finds->all->pdata[f];
        if (!is_same(finds, find, other, share))
            continue;
        for (guint i = 0; i < other->members->len; i++)
            if (!finds->marks[dc_find_member(other, i)->surfel])
                g_array_append_vals(find->members, dc_find_member(other, i), 1);
        set_marks(finds, other, true);
        g_ptr_array_extend(find->boxes, other->boxes, NULL, NULL);
        find->largest = MAX(find->largest, other->largest);
        g_ptr_array_remove_index(finds->all, f);
    }
    set_marks(finds, find, false);
    g_ptr_array_add(finds->all, find);
}

void dc_finds_add(DcFinds *finds, const DcDatasetBox *box, const GArray *surfels)
{
    DcFind *find = g_new(DcFind, 1);
    *find = (DcFind){box->class_index, g_array_new(false, false, sizeof(DcFindMember)), g_ptr_array_new(),
                     surfels->len, false};
    g_ptr_array_add(find->boxes, (void *)box);
    for (guint i = 0; i < surfels->len; i++)
        g_array_append_vals(find->members, &(DcFindMember){g_array_index(surfels, int, i), 0}, 1);
    join(finds, find, SAME_VIEW);
}

void dc_finds_join_parts(DcFinds *finds)
{
    for (guint left = finds->all->len; left > 0; left--)
        join(finds, g_ptr_array_steal_index(finds->all, 0), SAME_OBJECT);
}
