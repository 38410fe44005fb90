/* From the first byte in which the keys differ, a byte at a time. No key is the start of another,
 * so keys that agree up to the end of one are equal. */
#include "lib/spill/radix.h"

#define FEW 40
#define BUCKETS 256
#define PREFETCH_AHEAD 8

struct range {
    gp_ranked *items;
    size_t count;
    size_t depth; /* of their prefixes */
};

static void sort_range(const char *entries, struct range range, gp_ranked *spare);

static uint64_t differing_bits(struct range range)
{
    uint64_t bits = 0;
    for (size_t i = 1; i < range.count; i++) {
        bits |= range.items[i].prefix ^ range.items[0].prefix;
    }
    return bits;
}

static void go_deeper(const char *entries, struct range *range)
{
    range->depth += sizeof range->items->prefix;
    for (size_t i = 0; i < range->count; i++) {
        size_t ahead = gp_min(i + PREFETCH_AHEAD, range->count - 1);
        __builtin_prefetch(entries + gp_ranked_offset(range->items[ahead]) + range->depth);
        range->items[i] = gp_rank(entries, gp_ranked_offset(range->items[i]), range->depth);
    }
}

/* Sorts each part of an ordered range whose prefixes tie, but for the largest, which it returns:
 * looping on that keeps the recursion shallow. */
static struct range defer_largest(const char *entries, struct range largest, struct range part,
                                  gp_ranked *spare)
{
    bool is_larger = part.count > largest.count;
    struct range smaller = is_larger ? largest : part;
    if (smaller.count > 1) {
        sort_range(entries, smaller, spare);
    }
    return is_larger ? part : largest;
}

static struct range split_by_insertion(const char *entries, struct range range, gp_ranked *spare)
{
    gp_ranked *items = range.items;
    for (size_t i = 1; i < range.count; i++) {
        gp_ranked item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].prefix > item.prefix; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
    struct range largest = {0};
    for (size_t start = 0, end = 1; start < range.count; start = end++) {
        while (end < range.count && items[end].prefix == items[start].prefix) {
            end++;
        }
        largest = defer_largest(entries, largest,
                                (struct range){items + start, end - start, range.depth}, spare);
    }
    return largest;
}

static struct range split_by_byte(const char *entries, struct range range, uint64_t differing,
                                  gp_ranked *spare)
{
    const int highest = 63 - __builtin_clzll(differing);
    const int shift = highest > 7 ? highest - 7 : 0;
    uint32_t ends[BUCKETS] = {0};
    for (size_t i = 0; i < range.count; i++) {
        ends[(range.items[i].prefix >> shift) % BUCKETS]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
        uint32_t count = ends[bucket];
        ends[bucket] = start;
        start += count;
    }
    for (size_t i = 0; i < range.count; i++) {
        spare[ends[(range.items[i].prefix >> shift) % BUCKETS]++] = range.items[i];
    }
    memcpy(range.items, spare, range.count * sizeof *spare);
    struct range largest = {0};
    for (size_t bucket = 0, start = 0; bucket < BUCKETS; start = ends[bucket++]) {
        struct range part = {range.items + start, ends[bucket] - start, range.depth};
        largest = defer_largest(entries, largest, part, spare);
    }
    return largest;
}

static void sort_range(const char *entries, struct range range, gp_ranked *spare)
{
    while (range.count > 1) {
        uint64_t differing = differing_bits(range);
        if (differing == 0 && range.items[0].place % 2 == 0) {
            return;
        }
        if (differing == 0) {
            go_deeper(entries, &range);
        } else if (range.count <= FEW) {
            range = split_by_insertion(entries, range, spare);
        } else {
            range = split_by_byte(entries, range, differing, spare);
        }
    }
}

void gp_radix_sort(const char *entries, gp_ranked *index, gp_ranked *spare, size_t count)
{
    sort_range(entries, (struct range){index, count, 0}, spare);
}
