#include "consensus/groups.h"

#include <math.h>

/* A pair of votes is one key that sorts by falling overlap, then by its first vote, then by its second. */
enum { VOTE_BITS = 22, VOTE_MASK = (1 << VOTE_BITS) - 1, FEW_KEYS = 48 };

typedef struct {
    uint64_t *keys;
    size_t count, room;
    DcJoin join;
    bool only_count;
} Pairs;

static int compare_keys(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void sort_keys(uint64_t *keys, size_t count)
{
    if (count > FEW_KEYS) {
        qsort(keys, count, sizeof *keys, compare_keys);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static int32_t hundredths(double pixels)
{
    double bounded = CLAMP(pixels, -DC_CROWD_MAX_COORDINATE, DC_CROWD_MAX_COORDINATE);
    return (int32_t)lrint(100 * bounded);
}

static int seat_of(DcGroups *groups, int worker)
{
    /* From the end, since a worker's votes mostly come together. */
    for (int seat = groups->seats - 1; seat >= 0; seat--) {
        if (groups->worker_of_seat[seat] == worker)
            return seat;
    }
    groups->worker_of_seat[groups->seats] = worker;
    return groups->seats++;
}

void dc_groups_init(DcGroups *groups, const DcCrowdHit *hit)
{
    size_t n = hit->count;
    int64_t *overlaps = g_malloc(n * (sizeof *overlaps + sizeof(DcExactBox)) + (4 * n + 1) * sizeof(int));
    DcExactBox *exact = (DcExactBox *)(overlaps + n);
    int *lists = (int *)(exact + n);
    *groups = (DcGroups){
        .overlaps = overlaps,
        .exact = exact,
        .seat = lists,
        .worker_of_seat = lists + n,
        .members = lists + 2 * n,
        .start = lists + 3 * n,
    };
    for (size_t i = 0; i < n; i++) {
        groups->seat[i] = seat_of(groups, hit->votes[i].worker);
        DcBox box = hit->votes[i].class_id == DC_CROWD_NOTHING ? (DcBox){0} : hit->votes[i].box;
        exact[i] = (DcExactBox){hundredths(box.x_min), hundredths(box.y_min), hundredths(box.x_max),
                                hundredths(box.y_max)};
    }
}

void dc_groups_clear(DcGroups *groups)
{
    g_clear_pointer(&groups->overlaps, g_free);
}

static void add_pair(Pairs *pairs, int a, int b, int overlap)
{
    if (!pairs->only_count) {
        if (pairs->count == pairs->room) {
            pairs->room = MAX(64, 2 * pairs->room);
            pairs->keys = g_renew(uint64_t, pairs->keys, pairs->room);
        }
        pairs->keys[pairs->count] = (uint64_t)(DC_OVERLAP_WHOLE - overlap) << 2 * VOTE_BITS |
                                    (uint64_t)MIN(a, b) << VOTE_BITS | (uint64_t)MAX(a, b);
    }
    pairs->count++;
}

/* Sweeps from left to right, so that boxes far apart are never compared. */
static void find_pairs(const DcGroups *groups, const DcCrowdHit *hit, Pairs *pairs)
{
    g_autofree uint64_t *order = g_new(uint64_t, hit->count);
    size_t boxes = 0;
    for (size_t i = 0; i < hit->count; i++) {
        if (hit->votes[i].class_id != DC_CROWD_NOTHING)
            order[boxes++] = (uint64_t)((int64_t)groups->exact[i].x_min - INT32_MIN) << VOTE_BITS | i;
    }
    sort_keys(order, boxes);
    for (size_t i = 0; i < boxes; i++) {
        int a = (int)(order[i] & VOTE_MASK);
        for (size_t j = i + 1; j < boxes; j++) {
            int b = (int)(order[j] & VOTE_MASK);
            if (groups->exact[b].x_min >= groups->exact[a].x_max)
                break;
            bool across = hit->votes[a].class_id != hit->votes[b].class_id;
            if (groups->seat[a] == groups->seat[b] || (across && pairs->join == DC_JOIN_WITHIN_CLASSES))
                continue;
            int overlap = dc_exact_overlap(groups->exact[a], groups->exact[b]);
            if (across)
                overlap = overlap * 3 / 5;
            if (overlap >= DC_OVERLAP_SIMILAR)
                add_pair(pairs, a, b, overlap);
        }
    }
}

size_t dc_groups_count_pairs(const DcGroups *groups, const DcCrowdHit *hit)
{
    Pairs pairs = {.join = DC_JOIN_ACROSS_CLASSES, .only_count = true};
    find_pairs(groups, hit, &pairs);
    return pairs.count;
}

static int find_first(int *first, int vote)
{
    while (first[vote] != vote)
        vote = first[vote] = first[first[vote]];
    return vote;
}

/* Adds the seats of `from` to `into`, unless some seat is in both. */
static bool take_seats(uint64_t *into, const uint64_t *from, size_t words)
{
    for (size_t w = 0; w < words; w++) {
        if (into[w] & from[w])
            return false;
    }
    for (size_t w = 0; w < words; w++)
        into[w] |= from[w];
    return true;
}

/* `first` gives for each vote the first vote of its group, or DC_CROWD_NOTHING. */
static void list_groups(DcGroups *groups, const int *first, int votes)
{
    g_autofree int *place = g_new0(int, votes); /* by first vote: the group's size, then its next place */
    for (int i = 0; i < votes; i++) {
        if (first[i] != DC_CROWD_NOTHING)
            place[first[i]]++;
    }
    int listed = 0;
    groups->count = 0;
    for (int i = 0; i < votes; i++) {
        if (first[i] == i) {
            int size = place[i];
            place[i] = groups->start[groups->count++] = listed;
            listed += size;
        }
        if (first[i] != DC_CROWD_NOTHING)
            groups->members[place[first[i]]++] = i;
    }
    groups->start[groups->count] = listed;
}

void dc_groups_join(DcGroups *groups, const DcCrowdHit *hit, DcJoin join)
{
    Pairs pairs = {.join = join};
    find_pairs(groups, hit, &pairs);
    sort_keys(pairs.keys, pairs.count);

    int votes = (int)hit->count;
    size_t words = ((size_t)groups->seats + 63) / 64;
    g_autofree uint64_t *seats = g_new0(uint64_t, hit->count * words);
    g_autofree int *first = g_new(int, hit->count);
    for (int i = 0; i < votes; i++) {
        first[i] = hit->votes[i].class_id == DC_CROWD_NOTHING ? DC_CROWD_NOTHING : i;
        seats[i * words + groups->seat[i] / 64] = (uint64_t)1 << groups->seat[i] % 64;
    }
    for (size_t p = 0; p < pairs.count; p++) {
        int a = find_first(first, (int)(pairs.keys[p] >> VOTE_BITS & VOTE_MASK));
        int b = find_first(first, (int)(pairs.keys[p] & VOTE_MASK));
        if (a != b && take_seats(seats + MIN(a, b) * words, seats + MAX(a, b) * words, words))
            first[MAX(a, b)] = MIN(a, b);
    }
    g_free(pairs.keys);
    for (int i = 0; i < votes; i++) {
        if (first[i] != DC_CROWD_NOTHING)
            first[i] = first[first[i]];
    }
    list_groups(groups, first, votes);
}

void dc_groups_sum_overlaps(DcGroups *groups, const DcCrowdHit *hit)
{
    memset(groups->overlaps, 0, hit->count * sizeof *groups->overlaps);
    for (int g = 0; g < groups->count; g++) {
        for (int i = groups->start[g]; i < groups->start[g + 1]; i++) {
            for (int j = groups->start[g]; j < i; j++) {
                int a = groups->members[i], b = groups->members[j];
                if (hit->votes[a].class_id != hit->votes[b].class_id)
                    continue;
                int overlap = dc_exact_overlap(groups->exact[a], groups->exact[b]);
                groups->overlaps[a] += overlap;
                groups->overlaps[b] += overlap;
            }
        }
    }
}
