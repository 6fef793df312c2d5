/* What a dataset keeps to itself. */
#pragma once
#include "lib/dataset/dataset.h"

/* The images in which one class is labelled. */
typedef struct {
    uint64_t *words;
    size_t word_count;
} DcBits;

struct DcDatasetStore {
    GStringChunk *texts;
    GHashTable *image_index, *class_index;
    GHashTable *loose_class_index; /* by folded name, of the first `loose_count` classes */
    int loose_count;
    GArray *labelled; /* of DcBits, by class */
    GPtrArray *extra_blocks;
    size_t extra_count;
    int64_t next_class_id;
    void *held;
    GDestroyNotify free_held;
};

static inline int dc_index_find(GHashTable *index, const char *key)
{
    return index ? GPOINTER_TO_INT(g_hash_table_lookup(index, key)) - 1 : -1;
}

static inline void dc_index_add(GHashTable **index, const char *key, int position)
{
    if (!*index)
        *index = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(*index, (char *)key, GINT_TO_POINTER(position + 1));
}

GArray *dc_labelled_new(void);
bool dc_labelled_has(const GArray *labelled, int image, int class_index);
void dc_labelled_set(GArray *labelled, int image, int class_index);
