#include "lib/dataset/dataset.h"

#include <math.h>
#include <string.h>

enum { EXTRAS_PER_BLOCK = 4096 };

/* The images in which one class is labelled. */
typedef struct {
    uint64_t *words;
    size_t word_count;
} Bits;

struct DcDatasetStore {
    GStringChunk *texts;
    GHashTable *image_index, *class_index;
    GArray *labelled; /* of Bits, by class */
    GPtrArray *extra_blocks;
    size_t extra_count;
    int64_t next_class_id;
};

const char *const dc_part_names[] = {"train", "val", "test", NULL};

/* Room for one more row in an array of `count`, whose capacity is the next power of two. */
static void *grow(void *rows, size_t count, size_t row_size)
{
    if (count & (count - 1))
        return rows;
    return g_realloc_n(rows, count ? 2 * count : 1, row_size);
}

static int index_find(GHashTable *index, const char *key)
{
    return index ? GPOINTER_TO_INT(g_hash_table_lookup(index, key)) - 1 : -1;
}

static void index_add(GHashTable **index, const char *key, int position)
{
    if (!*index)
        *index = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(*index, (char *)key, GINT_TO_POINTER(position + 1));
}

static void clear_bits(void *bits)
{
    g_free(((Bits *)bits)->words);
}

static GArray *labelled_new(void)
{
    GArray *labelled = g_array_new(false, true, sizeof(Bits));
    g_array_set_clear_func(labelled, clear_bits);
    return labelled;
}

DcDataset *dc_dataset_new(void)
{
    DcDataset *dataset = g_new0(DcDataset, 1);
    dataset->format = "folder";
    dataset->depth_scale = 1;
    dataset->store = g_new0(struct DcDatasetStore, 1);
    dataset->store->texts = g_string_chunk_new(1 << 16);
    dataset->store->labelled = labelled_new();
    dataset->store->extra_blocks = g_ptr_array_new_with_free_func(g_free);
    dataset->store->next_class_id = 1;
    return dataset;
}

void dc_names_clear(DcNames *names)
{
    g_free(names->names);
    g_clear_pointer(&names->index, g_hash_table_unref);
    *names = (DcNames){0};
}

void dc_dataset_free(DcDataset *dataset)
{
    if (!dataset)
        return;
    dc_dataset_clear_splits(dataset);
    dc_names_clear(&dataset->workers);
    dc_names_clear(&dataset->class_sets);
    dc_names_clear(&dataset->withdrawn);
    g_free(dataset->images);
    g_free(dataset->classes);
    g_free(dataset->boxes);
    g_free(dataset->votes);
    g_free(dataset->remarks);
    g_string_chunk_free(dataset->store->texts);
    g_clear_pointer(&dataset->store->image_index, g_hash_table_unref);
    g_clear_pointer(&dataset->store->class_index, g_hash_table_unref);
    g_array_unref(dataset->store->labelled);
    g_ptr_array_unref(dataset->store->extra_blocks);
    g_free(dataset->store);
    g_free(dataset);
}

const char *dc_dataset_intern(DcDataset *dataset, const char *text)
{
    return text ? g_string_chunk_insert_const(dataset->store->texts, text) : NULL;
}

int dc_dataset_find_image(const DcDataset *dataset, const char *id)
{
    return index_find(dataset->store->image_index, id);
}

int dc_dataset_find_class(const DcDataset *dataset, const char *name)
{
    return index_find(dataset->store->class_index, name);
}

int dc_names_find(const DcNames *names, const char *name)
{
    return index_find(names->index, name);
}

int dc_dataset_add_image(DcDataset *dataset, const char *id)
{
    int image = dc_dataset_find_image(dataset, id);
    if (image >= 0)
        return image;
    image = dataset->image_count++;
    dataset->images = grow(dataset->images, image, sizeof *dataset->images);
    dataset->images[image] =
        (DcDatasetImage){.id = g_string_chunk_insert(dataset->store->texts, id), .time = NAN};
    index_add(&dataset->store->image_index, dataset->images[image].id, image);
    return image;
}

int dc_dataset_add_class_with_id(DcDataset *dataset, const char *name, int64_t id)
{
    int index = dc_dataset_find_class(dataset, name);
    if (index >= 0)
        return index;
    index = dataset->class_count++;
    dataset->classes = grow(dataset->classes, index, sizeof *dataset->classes);
    dataset->classes[index] = (DcClass){.name = dc_dataset_intern(dataset, name), .id = id};
    index_add(&dataset->store->class_index, dataset->classes[index].name, index);
    if (id >= dataset->store->next_class_id && id < INT64_MAX)
        dataset->store->next_class_id = id + 1;
    return index;
}

int dc_dataset_add_class(DcDataset *dataset, const char *name)
{
    return dc_dataset_add_class_with_id(dataset, name, dataset->store->next_class_id);
}

int dc_dataset_add_name(DcDataset *dataset, DcNames *names, const char *name)
{
    int index = dc_names_find(names, name);
    if (index >= 0)
        return index;
    index = names->count++;
    names->names = grow(names->names, index, sizeof *names->names);
    names->names[index] = g_string_chunk_insert(dataset->store->texts, name);
    index_add(&names->index, names->names[index], index);
    return index;
}

DcDatasetBox *dc_dataset_add_box(DcDataset *dataset, int image, int class_index, DcBox box)
{
    dataset->boxes = grow(dataset->boxes, dataset->box_count, sizeof *dataset->boxes);
    DcDatasetBox *row = &dataset->boxes[dataset->box_count++];
    *row = (DcDatasetBox){.image = image, .class_index = class_index, .box = box, .score = NAN, .area = NAN};
    return row;
}

DcVote *dc_dataset_add_vote(DcDataset *dataset, int image, int worker, int class_index, DcBox box)
{
    dataset->votes = grow(dataset->votes, dataset->vote_count, sizeof *dataset->votes);
    DcVote *row = &dataset->votes[dataset->vote_count++];
    *row =
        (DcVote){.image = image, .worker = worker, .class_index = class_index, .class_set = -1, .box = box};
    return row;
}

const char *dc_extra_get(const DcExtra *extra, const char *name)
{
    for (; extra; extra = extra->next)
        if (strcmp(extra->name, name) == 0)
            return extra->value;
    return NULL;
}

/* The newest cell comes first and hides an older one of its name, so shared lists are never changed. */
void dc_dataset_set_extra(DcDataset *dataset, const DcExtra **extra, const char *name, const char *value)
{
    struct DcDatasetStore *store = dataset->store;
    size_t place = store->extra_count++ % EXTRAS_PER_BLOCK;
    if (place == 0)
        g_ptr_array_add(store->extra_blocks, g_new(DcExtra, EXTRAS_PER_BLOCK));
    DcExtra *cell = (DcExtra *)store->extra_blocks->pdata[store->extra_blocks->len - 1] + place;
    *cell = (DcExtra){dc_dataset_intern(dataset, name), dc_dataset_intern(dataset, value), *extra};
    *extra = cell;
}

static bool has_bit(const GArray *labelled, int image, int class_index)
{
    if ((guint)class_index >= labelled->len)
        return false;
    const Bits *bits = &g_array_index(labelled, Bits, class_index);
    return (size_t)image / 64 < bits->word_count && (bits->words[image / 64] >> (image % 64) & 1);
}

static void set_bit(GArray *labelled, int image, int class_index)
{
    if ((guint)class_index >= labelled->len)
        g_array_set_size(labelled, class_index + 1);
    Bits *bits = &g_array_index(labelled, Bits, class_index);
    size_t word = image / 64;
    if (word >= bits->word_count) {
        size_t count = MAX(word + 1, 2 * bits->word_count);
        bits->words = g_renew(uint64_t, bits->words, count);
        memset(bits->words + bits->word_count, 0, (count - bits->word_count) * sizeof *bits->words);
        bits->word_count = count;
    }
    bits->words[word] |= UINT64_C(1) << (image % 64);
}

bool dc_dataset_is_labelled(const DcDataset *dataset, int image, int class_index)
{
    return !dataset->has_labelled || has_bit(dataset->store->labelled, image, class_index);
}

void dc_dataset_set_labelled(DcDataset *dataset, int image, int class_index)
{
    dataset->has_labelled = true;
    set_bit(dataset->store->labelled, image, class_index);
}

bool dc_dataset_is_finished(const DcDataset *dataset, int image)
{
    for (int c = 0; dataset->has_labelled && c < dataset->class_count; c++)
        if (!has_bit(dataset->store->labelled, image, c))
            return false;
    return true;
}

const DcSplit *dc_dataset_find_split(const DcDataset *dataset, const char *name)
{
    for (int i = 0; i < dataset->split_count; i++)
        if (strcmp(dataset->splits[i].name, name) == 0)
            return &dataset->splits[i];
    return NULL;
}

DcSplit *dc_dataset_add_split(DcDataset *dataset, const char *name)
{
    const DcSplit *found = dc_dataset_find_split(dataset, name);
    if (found)
        return &dataset->splits[found - dataset->splits];
    dataset->splits = grow(dataset->splits, dataset->split_count, sizeof *dataset->splits);
    DcSplit *split = &dataset->splits[dataset->split_count++];
    *split = (DcSplit){.name = dc_dataset_intern(dataset, name)};
    for (int part = 0; part < DC_PART_COUNT; part++)
        split->parts[part] = g_array_new(false, false, sizeof(int));
    return split;
}

void dc_dataset_clear_splits(DcDataset *dataset)
{
    for (int i = 0; i < dataset->split_count; i++)
        for (int part = 0; part < DC_PART_COUNT; part++)
            g_array_unref(dataset->splits[i].parts[part]);
    g_clear_pointer(&dataset->splits, g_free);
    dataset->split_count = 0;
}

/* For rows that begin with their image's index. Returns how many are left. */
static size_t renumber_rows(void *rows, size_t count, size_t row_size, const int *new_index)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int *image = (int *)((char *)rows + i * row_size);
        *image = new_index[*image];
        if (*image >= 0)
            memmove((char *)rows + kept++ * row_size, image, row_size);
    }
    return kept;
}

void dc_dataset_keep_images(DcDataset *dataset, const bool *keep)
{
    struct DcDatasetStore *store = dataset->store;
    g_autofree int *new_index = g_new(int, dataset->image_count);
    g_autoptr(GArray) old_labelled = store->labelled;
    store->labelled = labelled_new();
    g_clear_pointer(&store->image_index, g_hash_table_unref);

    int kept = 0;
    for (int i = 0; i < dataset->image_count; i++) {
        new_index[i] = keep[i] ? kept : -1;
        if (!keep[i])
            continue;
        dataset->images[kept] = dataset->images[i];
        index_add(&store->image_index, dataset->images[kept].id, kept);
        for (guint c = 0; c < old_labelled->len; c++)
            if (has_bit(old_labelled, i, (int)c))
                set_bit(store->labelled, kept, (int)c);
        kept++;
    }
    dataset->image_count = kept;
    dataset->box_count = renumber_rows(dataset->boxes, dataset->box_count, sizeof(DcDatasetBox), new_index);
    dataset->vote_count = renumber_rows(dataset->votes, dataset->vote_count, sizeof(DcVote), new_index);
    for (int i = 0; i < dataset->split_count; i++) {
        for (int part = 0; part < DC_PART_COUNT; part++) {
            GArray *images = dataset->splits[i].parts[part];
            g_array_set_size(images, renumber_rows(images->data, images->len, sizeof(int), new_index));
        }
    }
}

static void renumber_vote_classes(DcDataset *dataset, const int *new_index)
{
    size_t kept = 0;
    for (size_t i = 0; i < dataset->vote_count; i++) {
        DcVote vote = dataset->votes[i];
        const DcVote *last = kept ? &dataset->votes[kept - 1] : NULL;
        bool same_answer = last && last->image == vote.image && last->worker == vote.worker &&
                           last->class_set == vote.class_set;
        vote.class_index = vote.class_index < 0 ? -1 : new_index[vote.class_index];
        if (same_answer && vote.class_index < 0)
            continue;
        kept -= same_answer && last->class_index < 0;
        dataset->votes[kept++] = vote;
    }
    dataset->vote_count = kept;
}

void dc_dataset_keep_classes(DcDataset *dataset, const bool *keep)
{
    struct DcDatasetStore *store = dataset->store;
    g_autofree int *new_index = g_new(int, dataset->class_count);
    g_clear_pointer(&store->class_index, g_hash_table_unref);
    int kept = 0;
    for (int i = 0; i < dataset->class_count; i++) {
        new_index[i] = keep[i] ? kept : -1;
        if (keep[i]) {
            dataset->classes[kept] = dataset->classes[i];
            index_add(&store->class_index, dataset->classes[kept].name, kept);
            kept++;
        } else if ((guint)kept < store->labelled->len) {
            g_array_remove_index(store->labelled, kept);
        }
    }
    dataset->class_count = kept;

    size_t box_count = 0;
    for (size_t i = 0; i < dataset->box_count; i++) {
        dataset->boxes[box_count] = dataset->boxes[i];
        dataset->boxes[box_count].class_index = new_index[dataset->boxes[i].class_index];
        box_count += dataset->boxes[box_count].class_index >= 0;
    }
    dataset->box_count = box_count;
    renumber_vote_classes(dataset, new_index);
}

void dc_dataset_remark(DcDataset *dataset, size_t count, const char *what)
{
    if (count == 0)
        return;
    for (int i = 0; i < dataset->remark_count; i++) {
        if (strcmp(dataset->remarks[i].what, what) == 0) {
            dataset->remarks[i].count += count;
            return;
        }
    }
    dataset->remarks = grow(dataset->remarks, dataset->remark_count, sizeof *dataset->remarks);
    dataset->remarks[dataset->remark_count++] = (DcRemark){dc_dataset_intern(dataset, what), count};
}

void dc_dataset_print_remarks(const DcDataset *dataset)
{
    for (int i = 0; i < dataset->remark_count; i++)
        dc_note("note: %s: %zu", dataset->remarks[i].what, dataset->remarks[i].count);
}
