/* The one way to hold more than fits: entries gather in memory, go to disk as sorted runs, and come
 * back merged. The order is that of the keys' bytes, and of arrival among equal keys. No key may be
 * the start of another. Functions that return false have failed g. */
#ifndef GP_SORTER_H
#define GP_SORTER_H

#include "lib/genpipe/record.h"
#include "lib/pipeline/errand.h"
#include "lib/spill/merge.h"

/* The loads are filled in turn. Meanwhile an errand sorts the one before and, if no empty one is
 * left, writes the oldest to the file. */
typedef struct gp_sorter {
    size_t allowance;
    gp_load loads[GP_LOADS];
    gp_load *filling;
    size_t loads_held; /* before that one: sorted, and not on their way to the file */
    size_t largest_entry;
    size_t load_limit;

    /* These belong to the errand while it is out. */
    gp_errand errand;
    gp_buffer spare;      /* for sorting an index */
    gp_buffer batches[2]; /* the last is still being read when the merge that filled it ends */
    gp_spill_file file;
    gp_buffer runs; /* of gp_sorted_run, oldest first */
} gp_sorter;

/* Prepares a zeroed sorter, to be released when g ends. It holds about `allowance` bytes at most,
 * whether it is gathering or merging: see gp_allowance. */
bool gp_keep_sorter(gp_gen *g, gp_sorter *sorter, size_t allowance);

/* These copy what they are given: one entry's parts, or whole entries one after another. */
bool gp_sorter_add(gp_gen *g, gp_sorter *sorter, gp_value key, gp_value payload);
bool gp_sorter_add_entries(gp_gen *g, gp_sorter *sorter, gp_value entries);

/* Yields each entry in order, as bytes that are followed by padding, and leaves the sorter empty.
 * It works for g's stage, and borrows the sorter. */
gp_gen *gp_sorted(gp_gen *g, gp_sorter *sorter);

/* Moves *entry to the next of those, or to GP_INVALID after the last. */
bool gp_next_entry(gp_gen *g, gp_gen *sorted, gp_value *entry);

/* As gp_sorted, where each payload is a packed record of that schema: yields the records. */
gp_gen *gp_sorted_records(gp_gen *g, gp_sorter *sorter, const gp_schema *schema);

#endif
