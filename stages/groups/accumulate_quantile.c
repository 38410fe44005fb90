/* median and quantile. An item is eight bytes that order as the number does. */
#include "stages/groups/accumulator.h"

#include <math.h>

#define SIGN_BIT (UINT64_C(1) << 63)
#define BUCKET_BITS 6

struct quantile {
    gp_pile pile;
    int64_t reviewed;
    double value;
};

/* With its sign flipped, and all the rest too if it is negative, a double orders as its bits do. */
static gp_value describe_number(const gp_sample *sample, gp_buffer *room)
{
    uint64_t bits = (uint64_t)gp_double(gp_number_to_double(sample->number)).integer;
    return gp_append_sequence(room, bits & SIGN_BIT ? ~bits : bits | SIGN_BIT)
               ? gp_bytes(room->data, room->length)
               : gp_invalid();
}

static gp_value number_of(uint64_t bits)
{
    return gp_value_of(GP_DOUBLE, 0, (int64_t)(bits & SIGN_BIT ? bits ^ SIGN_BIT : ~bits));
}

static gp_value recall_number(gp_value item, gp_buffer *room)
{
    (void)room;
    return number_of(gp_read_sequence(item.text));
}

static double rank_wanted(const struct quantile *quantile, double fraction)
{
    return fraction * (double)(quantile->pile.count - 1);
}

/* The gap between two doubles of opposite signs may be too wide for a third. */
static double interpolate(double low, double high, double rank)
{
    double share = rank - floor(rank);
    if (share == 0 || low == high) {
        return low;
    }
    double gap = high - low;
    return isinf(gap) ? low * (1 - share) + high * share : low + gap * share;
}

static bool review_number(void *state, gp_value item, double fraction, gp_buffer *texts)
{
    (void)texts;
    struct quantile *quantile = state;
    double value = recall_number(item, NULL).real;
    double rank = rank_wanted(quantile, fraction);
    int64_t past = quantile->reviewed++ - (int64_t)rank;
    if (past == 0) {
        quantile->value = value;
    } else if (past == 1) {
        quantile->value = interpolate(quantile->value, value, rank);
    }
    return true;
}

/* Some numbers, among which the one of a certain rank is sought. */
struct search {
    uint64_t *numbers;
    size_t count;
    size_t rank;
    uint64_t next; /* the least of those that were dropped as too large */
};

/* Cuts their range into buckets, and keeps the one with that rank. False once all are equal. */
static bool narrow(struct search *search)
{
    uint64_t *numbers = search->numbers;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < search->count; i++) {
        least = numbers[i] < least ? numbers[i] : least;
        most = numbers[i] > most ? numbers[i] : most;
    }
    if (least == most) {
        return false;
    }
    const int bits = 64 - __builtin_clzll(most - least);
    const int shift = bits > BUCKET_BITS ? bits - BUCKET_BITS : 0;
    size_t sizes[1 << BUCKET_BITS] = {0};
    for (size_t i = 0; i < search->count; i++) {
        sizes[(numbers[i] - least) >> shift]++;
    }
    size_t wanted = 0;
    while (search->rank >= sizes[wanted]) {
        search->rank -= sizes[wanted++];
    }
    size_t kept = 0;
    uint64_t next = search->next;
    for (size_t i = 0, count = search->count; i < count; i++) {
        const uint64_t number = numbers[i];
        const uint64_t bucket = (number - least) >> shift;
        const uint64_t larger = number | -(uint64_t)(bucket <= wanted); /* with no branch */
        next = larger < next ? larger : next;
        numbers[kept] = number;
        kept += bucket == wanted;
    }
    search->count = kept;
    search->next = next;
    return true;
}

static bool review_numbers(void *state, double fraction, gp_buffer *texts, gp_workspace *workspace)
{
    struct quantile *quantile = state;
    if (!gp_buffer_reserve(&workspace->room, (size_t)quantile->pile.count * sizeof(uint64_t))) {
        return false;
    }
    const double rank = rank_wanted(quantile, fraction);
    struct search search = {
        .numbers = (uint64_t *)(void *)workspace->room.data,
        .rank = (size_t)rank,
        .next = UINT64_MAX,
    };
    for (gp_pile_cursor cursor = gp_pile_enter(&quantile->pile, texts); gp_pile_next(&cursor);) {
        search.numbers[search.count++] = gp_read_sequence(cursor.item.text);
    }
    while (narrow(&search)) {
    }
    uint64_t next = search.rank + 1 < search.count ? search.numbers[0] : search.next;
    quantile->value = interpolate(number_of(search.numbers[0]).real, number_of(next).real, rank);
    return true;
}

static gp_value finish_quantile(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    const struct quantile *quantile = state;
    return quantile->pile.count > 0 ? gp_finite(quantile->value) : gp_null();
}

const gp_accumulator gp_quantile_accumulator = {
    .state_size = sizeof(struct quantile),
    .use = GP_USES_NUMBER,
    .merge = gp_pile_merge,
    .finish = finish_quantile,
    .describe = describe_number,
    .review_pile = review_numbers,
    .review = review_number,
    .recall = recall_number,
};
