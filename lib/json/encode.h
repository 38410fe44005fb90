/* Writing values and records as JSON. Functions that return false have run out of memory. */
#ifndef GP_JSON_ENCODE_H
#define GP_JSON_ENCODE_H

#include "lib/record/columns.h"

/* The text must be UTF-8. */
bool gp_append_json_string(gp_buffer *out, gp_value text);

/* Untyped text is a number if it is spelled as a plain one, and otherwise a string. */
bool gp_append_json(gp_buffer *out, gp_value value);

/* The keys of one shape, ready to be copied. All zeros is empty. */
typedef struct gp_json_keys {
    const gp_schema *shape;
    gp_buffer text; /* {"a": then ,"b": and so on */
    gp_buffer ends; /* of uint32_t, after a first 0 */
} gp_json_keys;

void gp_json_keys_free(gp_json_keys *keys);

/* An object. Repeated names become a, a_2, and an empty third c3. The columns that `strings` has
 * picked, if it is not NULL, are never numbers. */
bool gp_append_json_record(gp_buffer *out, const gp_record *record, gp_json_keys *keys,
                           const gp_columns *strings);

#endif
