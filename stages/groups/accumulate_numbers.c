/* count, sum, mean and stddev. */
#include "stages/groups/accumulator.h"

#include <math.h>

static bool add_count(void *state, const gp_sample *sample, gp_buffer *texts)
{
    (void)sample;
    (void)texts;
    ++*(int64_t *)state;
    return true;
}

static bool merge_count(void *state, gp_buffer *texts, const void *other,
                        const gp_buffer *other_texts)
{
    (void)texts;
    (void)other_texts;
    *(int64_t *)state += *(const int64_t *)other;
    return true;
}

static gp_value finish_count(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    return gp_int(*(int64_t *)state);
}

const gp_accumulator gp_count_accumulator = {
    .state_size = sizeof(int64_t),
    .add = add_count,
    .merge = merge_count,
    .finish = finish_count,
};

/* States are aligned to eight bytes only. */
__extension__ typedef __int128 loose_int128 __attribute__((aligned(8)));

/* The sum is the exact part plus `rest`, which holds doubles and whatever did not fit. */
struct sum {
    loose_int128 coefficient;
    double rest;
    int64_t count;
    uint32_t places;
    bool inexact;
    bool has_fraction; /* not every number was written whole */
};

static gp_value exact_part(const struct sum *sum, gp_spelling *room)
{
    return gp_wide_value((gp_wide){sum->coefficient, sum->places}, room);
}

static void add_exactly(struct sum *sum, gp_wide wide)
{
    gp_wide total;
    if (gp_calculate_wide(GP_ADD, (gp_wide){sum->coefficient, sum->places}, wide, &total)) {
        sum->coefficient = total.coefficient;
        sum->places = total.places;
    } else {
        gp_spelling room;
        sum->rest += gp_number_to_double(gp_wide_value(wide, &room));
        sum->inexact = true;
    }
}

static GP_NOINLINE void add_any(struct sum *sum, gp_value number)
{
    gp_wide wide;
    sum->has_fraction |= !gp_is_written_whole(number);
    if (gp_number_to_wide(number, &wide)) {
        add_exactly(sum, wide);
    } else {
        sum->rest += gp_number_to_double(number);
        sum->inexact = true;
    }
}

/* Below this, a coefficient has room for any 64-bit number times any small power of ten. */
GP_HOT_INLINE bool is_far_from_limit(gp_int128 coefficient)
{
    return (uint64_t)((int64_t)(coefficient >> 64) + (INT64_C(1) << 60)) < UINT64_C(1) << 61;
}

static bool add_sum(void *state, const gp_sample *sample, gp_buffer *texts)
{
    (void)texts;
    struct sum *sum = state;
    gp_value number = sample->number;
    uint32_t finer_by = sum->places - number.length;
    sum->count++;
    if (GP_LIKELY(gp_is_small(number) && finer_by <= GP_SMALL_DIGITS &&
                  is_far_from_limit(sum->coefficient))) {
        sum->coefficient += (gp_int128)number.integer * gp_powers_of_ten[finer_by];
    } else {
        add_any(sum, number);
    }
    return true;
}

static bool merge_sum(void *state, gp_buffer *texts, const void *other_state,
                      const gp_buffer *other_texts)
{
    (void)texts;
    (void)other_texts;
    struct sum *sum = state;
    const struct sum *other = other_state;
    if (sum->count == 0) {
        *sum = *other;
        return true;
    }
    if (sum->places == other->places && is_far_from_limit(sum->coefficient) &&
        is_far_from_limit(other->coefficient)) {
        sum->coefficient += other->coefficient;
    } else {
        add_exactly(sum, (gp_wide){other->coefficient, other->places});
    }
    sum->rest += other->rest;
    sum->count += other->count;
    sum->inexact |= other->inexact;
    sum->has_fraction |= other->has_fraction;
    return true;
}

static gp_value total_of(const struct sum *sum, gp_spelling *room)
{
    gp_value exact = exact_part(sum, room);
    return sum->inexact ? gp_finite(gp_number_to_double(exact) + sum->rest) : exact;
}

static gp_value finish_sum(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    const struct sum *sum = state;
    if (sum->inexact && !sum->has_fraction) {
        return gp_no_answer("needs more than 38 digits");
    }
    return sum->count > 0 ? total_of(sum, room) : gp_null();
}

static gp_value finish_mean(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    const struct sum *sum = state;
    gp_value total = sum->count > 0 ? total_of(sum, room) : gp_null();
    if (total.kind == GP_NULL || total.kind == GP_INVALID) {
        return total;
    }
    return gp_calculate(GP_DIVIDE, total, gp_int(sum->count), room);
}

const gp_accumulator gp_sum_accumulator = {
    .state_size = sizeof(struct sum),
    .use = GP_USES_NUMBER,
    .add = add_sum,
    .merge = merge_sum,
    .finish = finish_sum,
};

const gp_accumulator gp_mean_accumulator = {
    .state_size = sizeof(struct sum),
    .use = GP_USES_NUMBER,
    .add = add_sum,
    .merge = merge_sum,
    .finish = finish_mean,
};

/* Welford's method, and Chan's for merging: squares are of distances from the mean, so large
 * values that lie close together lose nothing. */
struct spread {
    double count;
    double mean;
    double squares;
};

static void join_spreads(struct spread *spread, struct spread other)
{
    if (other.count == 0) {
        return;
    }
    double distance = other.mean - spread->mean;
    double weight = other.count / (spread->count + other.count);
    spread->squares += other.squares + spread->count * weight * distance * distance;
    spread->mean += distance * weight;
    spread->count += other.count;
}

static bool add_spread(void *state, const gp_sample *sample, gp_buffer *texts)
{
    (void)texts;
    join_spreads(state, (struct spread){1, gp_number_to_double(sample->number), 0});
    return true;
}

static bool merge_spread(void *state, gp_buffer *texts, const void *other,
                         const gp_buffer *other_texts)
{
    (void)texts;
    (void)other_texts;
    join_spreads(state, *(const struct spread *)other);
    return true;
}

static gp_value finish_stddev(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    const struct spread *spread = state;
    return spread->count > 1 ? gp_finite(sqrt(spread->squares / (spread->count - 1))) : gp_null();
}

const gp_accumulator gp_stddev_accumulator = {
    .state_size = sizeof(struct spread),
    .use = GP_USES_NUMBER,
    .add = add_spread,
    .merge = merge_spread,
    .finish = finish_stddev,
};
