#include "stages/groups/trailing.h"

const gp_accumulator gp_lag_accumulator = {.state_size = sizeof(gp_trail), .trails = true};

const gp_accumulator gp_moving_mean_accumulator = {
    .state_size = sizeof(gp_trail),
    .use = GP_USES_NUMBER,
    .trails = true,
};

/* As a decimal, even a double can be taken out again without a trace. */
static void change_sum(gp_trail *trail, gp_value cell, gp_operation operation)
{
    gp_spelling text;
    gp_spelling room;
    if (cell.kind == GP_NULL) {
        return;
    }
    gp_value number = gp_to_number(cell.kind == GP_DOUBLE ? gp_value_text(cell, &text) : cell);
    gp_value change = gp_calculate(operation, gp_int(0), number, &room);
    gp_add_to_sum(&trail->sum,
                  change.kind != GP_INVALID ? change : gp_double(gp_number_to_double(number)));
    trail->values += operation == GP_ADD ? 1 : -1;
}

gp_value gp_follow_trail(gp_trail *trail, size_t length, bool for_mean, gp_sample sample,
                         gp_buffer *texts)
{
    const size_t size = length + 1;
    if (!gp_keep_cell(&trail->ring[trail->seen++ % size], sample.cell, texts)) {
        return gp_invalid();
    }
    gp_value oldest = gp_cell_kept(&trail->ring[trail->seen % size], texts);
    if (!for_mean) {
        return oldest;
    }
    change_sum(trail, sample.cell, GP_ADD);
    change_sum(trail, oldest, GP_SUBTRACT);
    if (trail->sum.inexact) { /* then subtracting would leave rounding behind */
        trail->sum = (gp_sum){0};
        trail->values = 0;
        for (size_t i = 1; i < size; i++) {
            change_sum(trail, gp_cell_kept(&trail->ring[(trail->seen + i) % size], texts), GP_ADD);
        }
    }
    gp_spelling room;
    trail->sum.count = trail->values;
    return gp_mean_accumulator.finish(&trail->sum, texts, &room);
}
