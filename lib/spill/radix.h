/* Sorting entries in memory. */
#ifndef GP_RADIX_H
#define GP_RADIX_H

#include "lib/base/eight.h"
#include "lib/spill/entry.h"

/* An entry in the index. It holds enough of the key that the entry itself is seldom touched. */
typedef struct gp_ranked {
    uint64_t prefix; /* eight bytes of the key, the first in the highest place */
    uint64_t place;  /* the entry's offset, doubled, plus one if the key goes on after those */
} gp_ranked;

/* For the key's bytes from `depth` on. Padding must follow the entry. */
GP_HOT_INLINE gp_ranked gp_rank(const char *entries, size_t offset, size_t depth)
{
    gp_value key = gp_entry_key(entries + offset);
    size_t left = key.length - depth;
    uint64_t bytes = gp_read_sequence(key.text + depth);
    uint64_t kept = left >= sizeof bytes ? UINT64_MAX : ~(UINT64_MAX >> (8 * left));
    return (gp_ranked){bytes & kept, 2 * offset + (left > sizeof bytes)};
}

static inline size_t gp_ranked_offset(gp_ranked ranked)
{
    return ranked.place / 2;
}

/* A stable sort of an index made at depth 0. `spare` has room for as many. */
void gp_radix_sort(const char *entries, gp_ranked *index, gp_ranked *spare, size_t count);

#endif
