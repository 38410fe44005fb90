/* Aggregate functions are rows in a table. Each is a state of fixed size, all zeros at first, that
 * takes values and merges with other states. Functions that return false have run out of memory. */
#ifndef GP_ACCUMULATOR_H
#define GP_ACCUMULATOR_H

#include "lib/expr/function.h"
#include "lib/spill/table.h"
#include "stages/groups/pile.h"

#include <float.h>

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

/* A cell within a state. A short text stands in place of the value's pointer, and a longer one lies
 * in a buffer that many states share. */
typedef struct gp_kept_cell {
    gp_value value;
    uint64_t offset; /* of its room, which it keeps through values that have no text */
    uint64_t room;
} gp_kept_cell;

bool gp_keep_cell(gp_kept_cell *kept, gp_value cell, gp_buffer *texts);

static inline gp_value gp_cell_kept(const gp_kept_cell *kept, const gp_buffer *texts)
{
    gp_value cell = kept->value;
    if (gp_has_text(cell)) {
        cell.text = cell.length <= sizeof cell.integer ? (const char *)&kept->value.integer
                                                       : texts->data + kept->offset;
    }
    return cell;
}

/* States are aligned to eight bytes only. */
__extension__ typedef __int128 gp_loose_int128 __attribute__((aligned(8)));

/* The sum is the exact part plus `rest`, which holds doubles and whatever did not fit. */
typedef struct gp_sum {
    gp_loose_int128 coefficient;
    double rest;
    int64_t count;
    uint32_t places;
    bool inexact;
    bool has_fraction; /* not every number was written whole */
} gp_sum;

/* Below this, a coefficient has room for any 64-bit number times any small power of ten. */
GP_HOT_INLINE bool gp_is_far_from_limit(gp_int128 coefficient)
{
    return (uint64_t)((int64_t)(coefficient >> 64) + (INT64_C(1) << 60)) < UINT64_C(1) << 61;
}

void gp_add_any_to_sum(gp_sum *sum, const gp_value *any);

/* By pointer: loading at once a value that was just stored in parts would wait for those stores. */
GP_HOT_INLINE void gp_add_to_sum(gp_sum *sum, const gp_value *number)
{
    const bool is_small = gp_is_small(*number);
    if (GP_UNLIKELY(sum->count++ == 0) && sum->coefficient == 0 && is_small) {
        sum->places = number->length;
    }
    uint32_t finer_by = sum->places - number->length;
    if (GP_LIKELY(is_small && finer_by <= GP_SMALL_DIGITS &&
                  gp_is_far_from_limit(sum->coefficient))) {
        sum->coefficient += (gp_int128)number->integer * gp_powers_of_ten[finer_by];
    } else {
        gp_add_any_to_sum(sum, number);
    }
}

/* A number from which others are measured before they become doubles, so that long ones that lie
 * close together keep their differences. */
typedef struct gp_origin {
    gp_loose_int128 coefficient;
    uint32_t places;
    bool is_small;
} gp_origin;

/* The number itself if it is exact, else zero. */
gp_origin gp_origin_near(gp_value number);

double gp_any_distance_from(const gp_origin *origin, gp_value number);

GP_HOT_INLINE double gp_distance_from(const gp_origin *origin, gp_value number)
{
    gp_value start = gp_decimal((int64_t)origin->coefficient, origin->places);
    gp_value distance;
    if (GP_LIKELY(origin->is_small && gp_calculate_small(GP_SUBTRACT, number, start, &distance))) {
        return (double)distance.integer / (double)gp_powers_of_ten[distance.length];
    }
    return gp_any_distance_from(origin, number);
}

/* Welford's method, and Chan's for merging: squares are of distances from the mean. */
typedef struct gp_spread {
    double count;
    double mean; /* as a distance from the origin */
    double squares;
    gp_origin origin;
} gp_spread;

/* Squares of tiny distances vanish. The least double in their place says that the values differ. */
GP_HOT_INLINE double gp_keep_trace(double squares, bool values_differ)
{
    return squares == 0 && values_differ ? DBL_TRUE_MIN : squares;
}

typedef struct gp_extreme {
    gp_kept_cell cell;
    gp_value number; /* a GP_NUMBER must be read again from the cell */
} gp_extreme;

/* How --partial stores a state: see partial.h. */
typedef enum gp_saved_form {
    GP_SAVED_AS_VALUES, /* which are added again */
    GP_SAVED_AS_COUNT,
    GP_SAVED_AS_SUM,
    GP_SAVED_AS_SPREAD
} gp_saved_form;

/* For reviewing piles, one after another. Both stay empty between them. */
typedef struct gp_workspace {
    const gp_gen *g;
    gp_buffer room;
    gp_table table;
    size_t allowance; /* of the table */
} gp_workspace;

typedef struct gp_accumulator {
    size_t state_size; /* a multiple of eight */
    gp_sample_use use;
    gp_saved_form saved_form;
    bool counts; /* so over no values it gives 0 */
    bool (*add)(void *state, const gp_sample *sample, gp_buffer *texts);

    /* The other's values came later. */
    bool (*merge)(void *state, gp_buffer *texts, const void *other, const gp_buffer *other_texts);

    /* GP_INVALID, with a static text that says why, if there is no answer. */
    gp_value (*finish)(void *state, gp_buffer *texts, gp_spelling *room);

    /* One that needs every value has these in place of `add`, and its state starts with a pile.
     * `describe` makes an item of a value, and `recall` a value that gives that item. Their text
     * may lie in `room`, which `describe` gets empty; GP_INVALID means that memory ran out. */
    gp_value (*describe)(const gp_sample *sample, gp_buffer *room);
    gp_value (*recall)(gp_value item, gp_buffer *room);

    /* Before `finish` comes the first of these, if the pile has items and has let none go; or else
     * the second, for each item in order. The parameter is the call's constant second argument. */
    bool (*review_pile)(void *state, double parameter, gp_buffer *texts, gp_workspace *workspace);
    bool (*review)(void *state, gp_value item, double parameter, gp_buffer *texts);
    bool keeps_input_order; /* else that order is of the items' lengths, then their bytes */
    bool ignores_repeats;

    /* One that looks at the last few values has only these, and as many kept cells after its state.
     * Their sample may be null. `foresee` gives the result for it, and `follow` takes it in. */
    gp_value (*foresee)(const void *state, const gp_sample *sample, const gp_buffer *texts,
                        gp_spelling *room);
    bool (*follow)(void *state, size_t length, const gp_sample *sample, gp_buffer *texts);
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
extern const gp_accumulator gp_lag_accumulator;
extern const gp_accumulator gp_moving_mean_accumulator;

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
