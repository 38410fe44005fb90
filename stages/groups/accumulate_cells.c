/* min, max, first and last: those that keep one of the cells, with its text. */
#include "lib/value/order.h"
#include "stages/groups/accumulator.h"

gp_sample gp_sample_slowly(gp_program *program, const gp_node *node, gp_value cell,
                           gp_sample_use use)
{
    gp_value number = use == GP_USES_CELL ? gp_invalid() : gp_to_number(cell);
    if (gp_is_empty(cell) || number.kind == GP_NULL) {
        return (gp_sample){gp_null(), number};
    }
    if (number.kind == GP_INVALID && use == GP_USES_NUMBER) {
        return (gp_sample){gp_not_a_number(program, node, cell), number};
    }
    if (number.kind == GP_NUMBER && use == GP_USES_NUMBER && gp_is_too_small(number)) {
        return (gp_sample){gp_wrong_value(program, node, cell, "too small for a number"), number};
    }
    bool is_text = use == GP_USES_ORDER && number.kind == GP_INVALID && gp_has_text(cell);
    const char *why = is_text && !gp_forces_text(node) ? gp_why_not_ordered_as_text(cell) : NULL;
    return (gp_sample){why ? gp_wrong_value(program, node, cell, why) : cell, number};
}

/* A text that does not fit its room gets twice as much, so that little is ever wasted. */
bool gp_keep_cell(gp_kept_cell *kept, gp_value cell, gp_buffer *texts)
{
    if (!gp_has_text(cell)) {
        kept->value = cell;
        return true;
    }
    if (cell.length <= sizeof cell.integer) {
        kept->value = cell;
        gp_copy_short((char *)&kept->value.integer, cell.text, cell.length);
        return true;
    }
    if (cell.length >= kept->room) {
        size_t room = gp_max(cell.length + 1, 2 * kept->room);
        if (!gp_buffer_reserve(texts, room)) {
            return false;
        }
        kept->offset = texts->length;
        texts->length += room;
        kept->room = room;
    }
    gp_copy_short(texts->data + kept->offset, cell.text, cell.length);
    kept->value = cell;
    return true;
}

static gp_value finish_cell(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)room;
    return gp_cell_kept(state, texts);
}

static bool add_first(void *state, const gp_sample *sample, gp_buffer *texts)
{
    gp_kept_cell *kept = state;
    return kept->value.kind != GP_NULL || gp_keep_cell(kept, sample->cell, texts);
}

static bool add_last(void *state, const gp_sample *sample, gp_buffer *texts)
{
    return gp_keep_cell(state, sample->cell, texts);
}

static gp_sample sample_of(const gp_extreme *extreme, const gp_buffer *texts)
{
    gp_value cell = gp_cell_kept(&extreme->cell, texts);
    return (gp_sample){cell,
                       extreme->number.kind == GP_NUMBER ? gp_to_number(cell) : extreme->number};
}

static GP_NOINLINE int compare_samples(gp_sample a, gp_sample b)
{
    bool a_is_text = a.number.kind == GP_INVALID;
    bool b_is_text = b.number.kind == GP_INVALID;
    if (!a_is_text && !b_is_text) {
        return gp_compare_numbers(a.number, b.number);
    }
    if (a_is_text != b_is_text) {
        return a_is_text - b_is_text;
    }
    gp_spelling a_room;
    gp_spelling b_room;
    return gp_compare_text(gp_value_text(a.cell, &a_room), gp_value_text(b.cell, &b_room));
}

/* The earliest of equal values stays. */
GP_HOT_INLINE bool add_extreme(gp_extreme *best, const gp_sample *sample, gp_buffer *texts,
                               int sign)
{
    if (best->cell.value.kind != GP_NULL) {
        int order = gp_is_small(best->number) && gp_is_small(sample->number)
                        ? gp_compare_numbers(sample->number, best->number)
                        : compare_samples(*sample, sample_of(best, texts));
        if (sign * order <= 0) {
            return true;
        }
    }
    best->number = sample->number;
    return gp_keep_cell(&best->cell, sample->cell, texts);
}

static bool add_min(void *state, const gp_sample *sample, gp_buffer *texts)
{
    return add_extreme(state, sample, texts, -1);
}

static bool add_max(void *state, const gp_sample *sample, gp_buffer *texts)
{
    return add_extreme(state, sample, texts, 1);
}

/* Merging is adding the one value that the other state has kept. */
#define CELL_ACCUMULATOR(name, sample_use)                                                         \
    static bool merge_##name(void *state, gp_buffer *texts, const void *other,                     \
                             const gp_buffer *other_texts)                                         \
    {                                                                                              \
        gp_sample sample = sample_of(other, other_texts);                                          \
        return sample.cell.kind == GP_NULL || add_##name(state, &sample, texts);                   \
    }                                                                                              \
    const gp_accumulator gp_##name##_accumulator = {                                               \
        .state_size = sizeof(gp_extreme),                                                          \
        .use = (sample_use),                                                                       \
        .add = add_##name,                                                                         \
        .merge = merge_##name,                                                                     \
        .finish = finish_cell,                                                                     \
    }

CELL_ACCUMULATOR(first, GP_USES_CELL);
CELL_ACCUMULATOR(last, GP_USES_CELL);
CELL_ACCUMULATOR(min, GP_USES_ORDER);
CELL_ACCUMULATOR(max, GP_USES_ORDER);
