/* A 64-bit hash of each picture's coarsest cosine terms finds candidates without comparing all pairs
 * (multi-index hashing: Norouzi, Punjani and Fleet, 2012); correlating thumbnails confirms them. */
#include "dataset-tools/split/duplicates.h"

#include "lib/core/parallel.h"
#include "lib/core/progress.h"
#include "lib/dataset/media.h"

#include <math.h>

enum {
    WIDTH = 32,
    HEIGHT = 24,
    TERMS = 8,
    CHUNKS = 4,
    CHUNK_BITS = 16,
    MAX_BITS_APART = 18,
    MAX_SHIFT = 1,
};
static const double least_correlation = 0.75, same_picture = 0.99;

typedef struct {
    bool usable; /* there is a picture, and it is not blank */
    uint64_t hash;
    int8_t detail[HEIGHT][WIDTH]; /* each cell against its neighbours, which cancels lighting and borders */
} Print;

typedef struct {
    const DcDataset *dataset;
    Print *prints;
    DcProgress *progress;
} Job;

static uint64_t hash_of(const uint8_t *grey)
{
    double across[TERMS][WIDTH], down[TERMS][HEIGHT], rows[HEIGHT][TERMS] = {{0}};
    for (int term = 0; term < TERMS; term++) {
        for (int x = 0; x < WIDTH; x++)
            across[term][x] = cos(G_PI * (term + 1) * (x + 0.5) / WIDTH);
        for (int y = 0; y < HEIGHT; y++) {
            down[term][y] = cos(G_PI * (term + 1) * (y + 0.5) / HEIGHT);
            for (int x = 0; x < WIDTH; x++)
                rows[y][term] += grey[y * WIDTH + x] * across[term][x];
        }
    }
    uint64_t hash = 0;
    for (int bit = 0; bit < TERMS * TERMS; bit++) {
        double sum = 0;
        for (int y = 0; y < HEIGHT; y++)
            sum += rows[y][bit % TERMS] * down[bit / TERMS][y];
        hash |= (uint64_t)(sum > 0) << bit;
    }
    return hash;
}

static bool take_print(size_t image, int worker, void *data, GError **error)
{
    const Job *job = data;
    dc_progress_advance(job->progress, 1);
    g_autofree char *path = dc_dataset_find_media(job->dataset, (int)image, DC_MEDIA_COLOR);
    if (!path)
        return true;
    g_autoptr(DcImage) picture = dc_dataset_load_color(job->dataset, (int)image, 1, error);
    if (!picture)
        return false;
    g_autoptr(DcImage) thumbnail = dc_image_resize(picture, WIDTH, HEIGHT);
    const uint8_t(*grey)[WIDTH] = (void *)thumbnail->pixels;
    Print *print = &job->prints[image];
    print->hash = hash_of(thumbnail->pixels);
    for (int y = 3; y < HEIGHT - 3; y++) {
        for (int x = 3; x < WIDTH - 3; x++) {
            int detail = grey[y][x] - (grey[y - 2][x] + grey[y + 2][x] + grey[y][x - 2] + grey[y][x + 2]) / 4;
            print->detail[y][x] = (int8_t)(detail / 2);
            print->usable |= ABS(detail) > 3;
        }
    }
    return true;
}

static int dot(const Print *a, const Print *b, int dx, int dy)
{
    int sum = 0;
    for (int y = MAX_SHIFT; y < HEIGHT - MAX_SHIFT; y++)
        for (int x = MAX_SHIFT; x < WIDTH - MAX_SHIFT; x++)
            sum += a->detail[y][x] * b->detail[y + dy][x + dx];
    return sum;
}

static double correlation(const Print *a, const Print *b)
{
    int best = 0;
    for (int dy = -MAX_SHIFT; dy <= MAX_SHIFT; dy++) {
        for (int dx = -MAX_SHIFT; dx <= MAX_SHIFT; dx++) {
            int sum = dot(a, b, dx, dy);
            best = MAX(best, sum);
        }
    }
    return best / sqrt((double)dot(a, a, 0, 0) * dot(b, b, 0, 0));
}

typedef struct {
    uint64_t hash;
    int next[CHUNKS]; /* in the same bucket, counted from 1 */
    int compared_with;
} Entry;

typedef struct {
    const Print *prints;
    Entry *entries;
    int (*buckets)[1 << CHUNK_BITS];
    GArray *pairs;
} Index;

/* True if the bucket holds the same picture, which then stands for this one too. */
static bool search_bucket(const Index *index, int image, int chunk, uint16_t key)
{
    const Print *print = &index->prints[image];
    for (int link = index->buckets[chunk][key]; link; link = index->entries[link - 1].next[chunk]) {
        Entry *entry = &index->entries[link - 1];
        if (__builtin_popcountll(entry->hash ^ print->hash) > MAX_BITS_APART || entry->compared_with == image)
            continue;
        entry->compared_with = image;
        double likeness = correlation(&index->prints[link - 1], print);
        if (likeness >= least_correlation)
            g_array_append_vals(index->pairs, &(DcImagePair){link - 1, image}, 1);
        if (likeness >= same_picture)
            return true;
    }
    return false;
}

/* Tries each key within two bits of each chunk, which finds every hash within 11 bits and many farther apart.
 */
static bool search(const Index *index, int image)
{
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        unsigned key = (uint16_t)(index->prints[image].hash >> chunk * CHUNK_BITS);
        if (search_bucket(index, image, chunk, key))
            return true;
        for (int high = 0; high < CHUNK_BITS; high++)
            for (int low = 0; low <= high; low++)
                if (search_bucket(index, image, chunk, key ^ (1U << high | 1U << low)))
                    return true;
    }
    return false;
}

GArray *dc_find_near_duplicates(const DcDataset *dataset, GError **error)
{
    g_autofree Print *prints = g_new0(Print, dataset->image_count);
    g_autoptr(DcProgress) progress = dc_progress_new("Looking for duplicates", dataset->image_count);
    if (!dc_parallel_for(dataset->image_count, take_print, &(Job){dataset, prints, progress}, error))
        return NULL;

    g_autofree Entry *entries = g_new0(Entry, dataset->image_count);
    g_autofree void *buckets = g_new0(int, CHUNKS << CHUNK_BITS);
    Index index = {prints, entries, buckets, g_array_new(false, false, sizeof(DcImagePair))};
    for (int image = 0; image < dataset->image_count; image++) {
        if (!prints[image].usable || search(&index, image))
            continue;
        entries[image].hash = prints[image].hash;
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            int *bucket = &index.buckets[chunk][(uint16_t)(prints[image].hash >> chunk * CHUNK_BITS)];
            entries[image].next[chunk] = *bucket;
            *bucket = image + 1;
        }
    }
    return index.pairs;
}
