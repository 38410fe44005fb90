/* Looking each record of a stream up in a table. In a large one a lookup waits for memory twice, so
 * a few records are held back while that is fetched for all of them at once. */
#ifndef GP_LOOKUP_H
#define GP_LOOKUP_H

#include "lib/record/keys.h"
#include "lib/spill/table.h"

typedef struct gp_lookup {
    const gp_table *table; /* it may change between records */
    gp_columns *columns;   /* bound already; NULL if the key is the whole record */
    bool reads_ahead;      /* see gp_may_read_ahead */

    /* Optional: each value starts with a uint64_t, an offset in this, which is fetched too. */
    const gp_buffer *details;

    /* Of the record that was yielded last. */
    gp_value key;
    uint64_t hash;
} gp_lookup;

/* Takes over a generator of records, and yields them with their keys made. It works for g's stage,
 * and borrows the lookup. */
gp_gen *gp_with_keys(gp_gen *g, gp_gen *records, gp_lookup *lookup);

/* The place of that record's key, or GP_NOT_FOUND. */
GP_HOT_INLINE size_t gp_look_up(const gp_lookup *lookup)
{
    return gp_table_find(lookup->table, lookup->key, lookup->hash);
}

#endif
