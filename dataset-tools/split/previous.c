#include "dataset-tools/split/previous.h"

enum { BY_IMAGE, BY_SCENE, BY_HOUSEHOLD, KEYS };

static const char *key_of(const DcDatasetImage *image, int key)
{
    return key == BY_IMAGE ? image->id : key == BY_SCENE ? image->scene : image->household;
}

int *dc_previous_parts(const DcDataset *dataset, const DcDataset *previous, const DcSplit *split)
{
    int *parts = g_new(int, dataset->image_count);
    for (int image = 0; image < dataset->image_count; image++)
        parts[image] = -1;
    for (int key = 0; key < KEYS; key++) {
        g_autoptr(GHashTable) sides = g_hash_table_new(g_str_hash, g_str_equal);
        for (int part = DC_PART_COUNT - 1; part >= 0; part--) {
            for (guint i = 0; i < split->parts[part]->len; i++) {
                const char *name = key_of(&previous->images[g_array_index(split->parts[part], int, i)], key);
                if (name)
                    g_hash_table_insert(sides, (char *)name, GINT_TO_POINTER(part + 1));
            }
        }
        for (int image = 0; image < dataset->image_count; image++) {
            const char *name = key_of(&dataset->images[image], key);
            if (name && parts[image] < 0)
                parts[image] = GPOINTER_TO_INT(g_hash_table_lookup(sides, name)) - 1;
        }
    }
    return parts;
}
