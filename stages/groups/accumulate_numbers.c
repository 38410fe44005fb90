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
    .saved_form = GP_SAVED_AS_COUNT,
    .counts = true,
    .add = add_count,
    .merge = merge_count,
    .finish = finish_count,
};

static void add_exactly(gp_sum *sum, gp_wide wide)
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

void gp_add_any_to_sum(gp_sum *sum, const gp_value *any)
{
    const gp_value number = *any;
    gp_wide wide;
    sum->has_fraction |= !gp_is_written_whole(number);
    if (gp_number_to_wide(number, &wide)) {
        add_exactly(sum, wide);
    } else {
        sum->rest += gp_number_to_double(number);
        sum->inexact = true;
    }
}

static bool add_sum(void *state, const gp_sample *sample, gp_buffer *texts)
{
    (void)texts;
    gp_add_to_sum(state, &sample->number);
    return true;
}

static bool merge_sum(void *state, gp_buffer *texts, const void *other_state,
                      const gp_buffer *other_texts)
{
    (void)texts;
    (void)other_texts;
    gp_sum *sum = state;
    const gp_sum *other = other_state;
    if (sum->count == 0) {
        *sum = *other;
        return true;
    }
    if (sum->places == other->places && gp_is_far_from_limit(sum->coefficient) &&
        gp_is_far_from_limit(other->coefficient)) {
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

GP_HOT_INLINE gp_value total_of(const gp_sum *sum, gp_spelling *room)
{
    gp_value exact = gp_fits_small((gp_wide){sum->coefficient, sum->places})
                         ? gp_decimal((int64_t)sum->coefficient, sum->places)
                         : gp_wide_value((gp_wide){sum->coefficient, sum->places}, room);
    return sum->inexact ? gp_finite(gp_number_to_double(exact) + sum->rest) : exact;
}

static gp_value finish_sum(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    const gp_sum *sum = state;
    if (sum->inexact && !sum->has_fraction && sum->places == 0) {
        return gp_no_answer("needs more than 38 digits");
    }
    return sum->count > 0 ? total_of(sum, room) : gp_null();
}

static gp_value finish_mean(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    const gp_sum *sum = state;
    gp_value total = sum->count > 0 ? total_of(sum, room) : gp_null();
    if (total.kind == GP_NULL || total.kind == GP_INVALID) {
        return total;
    }
    return gp_calculate(GP_DIVIDE, total, gp_int(sum->count), room);
}

const gp_accumulator gp_sum_accumulator = {
    .state_size = sizeof(gp_sum),
    .use = GP_USES_NUMBER,
    .saved_form = GP_SAVED_AS_SUM,
    .add = add_sum,
    .merge = merge_sum,
    .finish = finish_sum,
};

const gp_accumulator gp_mean_accumulator = {
    .state_size = sizeof(gp_sum),
    .use = GP_USES_NUMBER,
    .saved_form = GP_SAVED_AS_SUM,
    .add = add_sum,
    .merge = merge_sum,
    .finish = finish_mean,
};

gp_origin gp_origin_near(gp_value number)
{
    gp_wide wide;
    if (!gp_number_to_wide(number, &wide)) {
        return (gp_origin){.is_small = true};
    }
    return (gp_origin){wide.coefficient, wide.places, gp_is_small(number)};
}

static gp_value value_of_origin(const gp_origin *origin, gp_spelling *room)
{
    return gp_wide_value((gp_wide){origin->coefficient, origin->places}, room);
}

double gp_any_distance_from(const gp_origin *origin, gp_value number)
{
    gp_spelling room;
    gp_wide wide;
    gp_wide start = {origin->coefficient, origin->places};
    if (gp_number_to_wide(number, &wide) && gp_calculate_wide(GP_SUBTRACT, wide, start, &wide)) {
        return (double)wide.coefficient / pow(10, wide.places);
    }
    return gp_number_to_double(number) - gp_number_to_double(value_of_origin(origin, &room));
}

/* Takes in values whose mean is measured from the spread's own origin. */
static void widen_spread(gp_spread *spread, double count, double mean, double squares)
{
    double distance = mean - spread->mean;
    double weight = count / (spread->count + count);
    spread->squares += squares + spread->count * weight * distance * distance;
    spread->squares = gp_keep_trace(spread->squares, spread->count > 0 && distance != 0);
    spread->mean += distance * weight;
    spread->count += count;
}

static bool add_spread(void *state, const gp_sample *sample, gp_buffer *texts)
{
    (void)texts;
    gp_spread *spread = state;
    if (spread->count == 0) {
        spread->origin = gp_origin_near(sample->number);
    }
    widen_spread(spread, 1, gp_distance_from(&spread->origin, sample->number), 0);
    return true;
}

static bool merge_spread(void *state, gp_buffer *texts, const void *other_state,
                         const gp_buffer *other_texts)
{
    (void)texts;
    (void)other_texts;
    gp_spread *spread = state;
    const gp_spread *other = other_state;
    if (spread->count == 0) {
        *spread = *other;
    } else if (other->count > 0) {
        gp_spelling room;
        double shift = gp_distance_from(&spread->origin, value_of_origin(&other->origin, &room));
        widen_spread(spread, other->count, shift + other->mean, other->squares);
    }
    return true;
}

static gp_value finish_stddev(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    const gp_spread *spread = state;
    if (spread->count < 2) {
        return gp_null();
    }
    double variance = spread->squares / (spread->count - 1);
    if (spread->squares > 0 && variance < DBL_MIN) {
        return gp_no_answer("is too small to compute (scale the values up first)");
    }
    return gp_finite(sqrt(variance));
}

const gp_accumulator gp_stddev_accumulator = {
    .state_size = sizeof(gp_spread),
    .use = GP_USES_NUMBER,
    .saved_form = GP_SAVED_AS_SPREAD,
    .add = add_spread,
    .merge = merge_spread,
    .finish = finish_stddev,
};
