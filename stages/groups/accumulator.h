/* Aggregate functions are rows in a table. Each is a state of fixed size, all zeros at first, that
 * takes values and merges with other states. Functions that return false have run out of memory. */
#ifndef GP_ACCUMULATOR_H
#define GP_ACCUMULATOR_H

#include "lib/expr/function.h"

/* One value, never empty, with what has been made of it. */
typedef struct gp_sample {
    gp_value cell;
    gp_value number; /* GP_INVALID if it is not one, or nobody has asked */
} gp_sample;

typedef enum gp_sample_use {
    GP_USES_CELL,
    GP_USES_NUMBER, /* anything else is a record error */
    GP_USES_ORDER   /* numbers and text, in sort's order */
} gp_sample_use;

/* A cell within a state. Its text lies in a buffer that many states share. */
typedef struct gp_kept_cell {
    gp_value value; /* with an offset in place of the pointer to its text */
    uint64_t room;  /* how many bytes it has there */
} gp_kept_cell;

bool gp_keep_cell(gp_kept_cell *kept, gp_value cell, gp_buffer *texts);
gp_value gp_cell_kept(const gp_kept_cell *kept, const gp_buffer *texts);

typedef struct gp_accumulator {
    size_t state_size; /* a multiple of eight */
    gp_sample_use use;
    bool (*add)(void *state, const gp_sample *sample, gp_buffer *texts);

    /* The other's values came later. */
    bool (*merge)(void *state, gp_buffer *texts, const void *other, const gp_buffer *other_texts);

    /* GP_INVALID, with a static text that says why, if there is no answer. */
    gp_value (*finish)(void *state, gp_buffer *texts, gp_spelling *room);

    /* One that needs every value has these too. `describe` ends an entry's key, ends it with
     * gp_entry_end_key, and appends its payload. Before `finish`, `review` sees those two parts of
     * each of the group's entries, in order, along with the call's constant second argument. */
    bool (*describe)(const gp_sample *sample, gp_buffer *out, size_t entry_start);
    bool (*review)(void *state, gp_value key, gp_value payload, double parameter, gp_buffer *texts);
} gp_accumulator;

extern const gp_accumulator gp_count_accumulator;
extern const gp_accumulator gp_sum_accumulator;
extern const gp_accumulator gp_mean_accumulator;
extern const gp_accumulator gp_stddev_accumulator;
extern const gp_accumulator gp_min_accumulator;
extern const gp_accumulator gp_max_accumulator;
extern const gp_accumulator gp_first_accumulator;
extern const gp_accumulator gp_last_accumulator;
extern const gp_accumulator gp_count_distinct_accumulator;
extern const gp_accumulator gp_quantile_accumulator;
extern const gp_accumulator gp_list_accumulator;

/* The sample of a node's value. Its cell is null if the value is empty, and GP_INVALID, with the
 * problem noted, if it does not suit that use. */
gp_sample gp_sample_slowly(gp_program *program, const gp_node *node, gp_value cell,
                           gp_sample_use use);

GP_HOT_INLINE gp_sample gp_sample_of(gp_program *program, const gp_node *node, gp_sample_use use)
{
    gp_value cell = gp_evaluate(node, program);
    if (use != GP_USES_CELL) {
        gp_value number = gp_to_number(cell);
        if (GP_LIKELY(gp_is_small(number))) {
            return (gp_sample){cell, number};
        }
    }
    return gp_sample_slowly(program, node, cell, use);
}

#endif
