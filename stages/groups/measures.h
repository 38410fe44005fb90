/* The calls of aggregate functions in a stage's expressions. An expression such as
 * `sum(x * y) / count()` is two programs: the arguments, for each record, and the rest, for each
 * group. */
#ifndef GP_MEASURES_H
#define GP_MEASURES_H

#include "lib/record/overlay.h"
#include "stages/groups/accumulator.h"

typedef struct gp_measure {
    const gp_accumulator *accumulator;
    const gp_node *argument; /* NULL for count() */
    double parameter;
    gp_value source;
    size_t offset;    /* of its state, among all of a group's */
    gp_sample sample; /* of the current record */
} gp_measure;

typedef struct gp_measures {
    gp_program for_groups; /* compile the stage's expressions with this; it must come first */
    gp_program for_records;
    gp_measure *items;
    size_t count;
    size_t state_size;
    bool needs_all_values;
    const gp_record *group;  /* whose last cells are the measures' results */
    const gp_value *results; /* or, with no group, these are */
    gp_buffer room;
} gp_measures;

extern const gp_family gp_aggregate_functions;
extern const gp_family gp_window_functions;

/* Prepares zeroed measures, to be released when g ends. */
bool gp_keep_measures(gp_gen *g, gp_measures *measures);

/* Adds one that no expression calls. */
bool gp_add_measure(gp_measures *measures, gp_measure measure);

/* NULL unless the node is itself a call of an aggregate function. */
const gp_measure *gp_measure_called_by(const gp_measures *measures, const gp_node *node);

/* Sets each measure's sample. False calls for gp_reject_problem on `for_records`. */
GP_HOT_INLINE bool gp_take_samples(gp_measures *measures, const gp_record *record)
{
    if (!gp_program_next(&measures->for_records, record)) {
        return false;
    }
    for (gp_measure *each = measures->items; each < measures->items + measures->count; each++) {
        if (each->argument) {
            each->sample =
                gp_sample_of(&measures->for_records, each->argument, each->accumulator->use);
            if (GP_UNLIKELY(each->sample.cell.kind == GP_INVALID)) {
                return false;
            }
        }
    }
    return true;
}

/* Turns `for_groups` to a record of keys and results. */
static inline bool gp_turn_to_group(gp_measures *measures, const gp_record *group)
{
    measures->group = group;
    return gp_program_next(&measures->for_groups, group);
}

/* Lays out the first `kept` columns of a record, then one for each assignment. */
bool gp_lay_out_results(gp_gen *g, const gp_measures *measures, gp_overlay *overlay,
                        const gp_schema *under, size_t kept);

/* Fills those. False if the record was rejected, or the stage has failed. */
bool gp_evaluate_results(gp_measures *measures, gp_overlay *overlay, const gp_record *record);

#endif
