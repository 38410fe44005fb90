/* lag and moving_mean: the functions of `window` that keep a key's last few values in a ring. */
#include "stages/groups/accumulator.h"

struct lag {
    uint64_t oldest;
    gp_kept_cell ring[];
};

/* It holds the values that the next one will be averaged with: one fewer than are asked for. */
struct moving {
    gp_sum sum;
    uint64_t oldest;
    gp_kept_cell ring[];
};

static uint64_t turned(uint64_t index, size_t size)
{
    return index + 1 < size ? index + 1 : 0;
}

static gp_value foresee_lag(const void *state, const gp_sample *sample, const gp_buffer *texts,
                            gp_spelling *room)
{
    (void)sample;
    (void)room;
    const struct lag *lag = state;
    return gp_cell_kept(&lag->ring[lag->oldest], texts);
}

static bool follow_lag(void *state, size_t length, const gp_sample *sample, gp_buffer *texts)
{
    struct lag *lag = state;
    gp_kept_cell *oldest = &lag->ring[lag->oldest];
    lag->oldest = turned(lag->oldest, length);
    return gp_keep_cell(oldest, sample->cell, texts);
}

const gp_accumulator gp_lag_accumulator = {
    .state_size = sizeof(struct lag),
    .foresee = foresee_lag,
    .follow = follow_lag,
};

/* As a decimal, even a double can be taken out again without a trace. */
static GP_NOINLINE gp_value change_slowly(gp_value cell, gp_operation operation, gp_spelling *room)
{
    gp_spelling text;
    gp_value number = gp_to_number(cell.kind == GP_DOUBLE ? gp_value_text(cell, &text) : cell);
    gp_value change = gp_calculate(operation, gp_int(0), number, room);
    return change.kind != GP_INVALID ? change : gp_double(gp_number_to_double(number));
}

GP_HOT_INLINE void change_sum(gp_sum *sum, gp_value cell, gp_operation operation)
{
    gp_spelling room;
    gp_value change;
    if (cell.kind == GP_NULL) {
        return;
    }
    if (!gp_calculate_small(operation, gp_int(0), cell, &change)) {
        change = change_slowly(cell, operation, &room);
    }
    const int64_t count = sum->count + (operation == GP_ADD ? 1 : -1);
    gp_add_to_sum(sum, &change);
    sum->count = count;
}

/* A small number need not be read twice. */
static gp_value cell_to_keep(const gp_sample *sample)
{
    return gp_is_small(sample->number) ? sample->number : sample->cell;
}

static gp_value foresee_mean(const void *state, const gp_sample *sample, const gp_buffer *texts,
                             gp_spelling *room)
{
    (void)texts;
    gp_sum sum = ((const struct moving *)state)->sum;
    change_sum(&sum, cell_to_keep(sample), GP_ADD);
    return gp_mean_accumulator.finish(&sum, NULL, room);
}

static void sum_afresh(struct moving *moving, size_t size, const gp_buffer *texts)
{
    moving->sum = (gp_sum){0};
    for (size_t i = 0; i < size; i++) {
        const gp_kept_cell *kept = &moving->ring[(moving->oldest + i) % size];
        change_sum(&moving->sum, gp_cell_kept(kept, texts), GP_ADD);
    }
}

static bool follow_mean(void *state, size_t length, const gp_sample *sample, gp_buffer *texts)
{
    struct moving *moving = state;
    const size_t size = length - 1;
    if (size == 0) {
        return true;
    }
    gp_kept_cell *oldest = &moving->ring[moving->oldest];
    moving->oldest = turned(moving->oldest, size);
    change_sum(&moving->sum, cell_to_keep(sample), GP_ADD);
    change_sum(&moving->sum, gp_cell_kept(oldest, texts), GP_SUBTRACT);
    if (!gp_keep_cell(oldest, cell_to_keep(sample), texts)) {
        return false;
    }
    if (moving->sum.inexact) { /* then subtracting has left rounding behind */
        sum_afresh(moving, size, texts);
    }
    return true;
}

const gp_accumulator gp_moving_mean_accumulator = {
    .state_size = sizeof(struct moving),
    .use = GP_USES_NUMBER,
    .foresee = foresee_mean,
    .follow = follow_mean,
};
