/* The KEY,... of sort and top: columns, each with any of :asc, :desc, :num and :text. */
#ifndef GP_SORT_KEYS_H
#define GP_SORT_KEYS_H

#include "lib/record/keys.h"

typedef struct gp_sort_key {
    const char *name; /* as COLS, so that positions and globs work */
    gp_columns columns;
    gp_order order;
} gp_sort_key;

typedef struct gp_sort_keys {
    gp_sort_key *items;
    size_t count;
    gp_arena names;
    bool met_empty; /* in the last record: a key was empty or missing */
} gp_sort_keys;

/* Prepares zeroed keys for records of that schema, to be released when g ends. */
bool gp_keep_sort_keys(gp_gen *g, gp_sort_keys *keys, gp_words words, bool descending,
                       const gp_schema *schema);

/* Appends the record's place in the order. False if the record was rejected, or g has failed. */
bool gp_append_sort_key(gp_gen *g, gp_sort_keys *keys, const gp_record *record, gp_buffer *out);

#endif
