/* Partial aggregates, which users store: docs/scaling.md gives the format. A record holds a group's
 * keys, then a column for each measure with its state, or some of its values, as a JSON array. */
#ifndef GP_PARTIAL_H
#define GP_PARTIAL_H

#include "stages/groups/measures.h"

/* The cell for what has been saved. It is never null, so that a missing column is noticed. */
static inline gp_value gp_saved_array(const gp_buffer *array)
{
    return array->length > 0 ? gp_span(GP_JSON, array->data, array->length)
                             : gp_span(GP_JSON, "[]", 2);
}

/* Appends the name of a measure's column, which says what it holds and in which format. */
bool gp_append_partial_name(gp_buffer *out, const gp_measures *measures, size_t index);

/* Appends the array for a state, or nothing if it has had no value or keeps its values elsewhere.
 * These two return false if memory ran out. */
bool gp_save_state(gp_buffer *out, const gp_measure *measure, void *state, gp_buffer *texts);

/* Adds a value to the array that the buffer holds, or starts one if it is empty. */
bool gp_save_value(gp_buffer *array, gp_value value);

/* These take what was saved, and return false if it is nothing of the kind. `room` must be as long
 * as the token, and holds the sample's text. */
bool gp_load_value(const gp_measure *measure, gp_value token, char *room, gp_sample *sample);
bool gp_merge_saved_state(const gp_measure *measure, gp_value array, void *state);

#endif
