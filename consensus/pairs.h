/* Internal: the pairs of similar boxes by different workers in one HIT. */
#pragma once
#include "consensus/groups.h"

enum { DC_PAIR_BITS = 22, DC_FEW_PAIRS = 512 };

/* A pair is one key that sorts by falling overlap, then by its first vote, then by its second. */
typedef struct {
    uint64_t *keys;
    size_t count, room;
    uint64_t few[DC_FEW_PAIRS]; /* `keys` until they are more */
} DcPairs;

/* Finds them, and sorts them. */
void dc_pairs_find(DcPairs *pairs, const DcGroups *groups, const DcCrowdHit *hit, DcJoin join);
void dc_pairs_clear(DcPairs *pairs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DcPairs, dc_pairs_clear)

/* The most that dc_pairs_find() would store, counted no further than just past DC_CROWD_MAX_PAIRS. */
size_t dc_pairs_count(const DcGroups *groups, const DcCrowdHit *hit);

static inline int dc_pair_second(uint64_t key)
{
    return (int)(key & ((1 << DC_PAIR_BITS) - 1));
}

static inline int dc_pair_first(uint64_t key)
{
    return dc_pair_second(key >> DC_PAIR_BITS);
}
