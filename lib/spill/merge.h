/* Merging sorted runs. */
#ifndef GP_MERGE_H
#define GP_MERGE_H

#include "lib/spill/file.h"
#include "lib/spill/radix.h"

/* What each run that is read from disk needs, unless its entries are larger. */
#define GP_RUN_BUFFER (64 * GP_KIB)

typedef struct gp_sorted_run {
    uint64_t offset;
    uint64_t size;
} gp_sorted_run;

typedef struct gp_merge_input {
    const gp_spill_file *file;
    const gp_sorted_run *runs;
    size_t run_count;

    /* One more run, the newest, that is still in memory. */
    const char *entries;
    const gp_ranked *index;
    size_t count;
} gp_merge_input;

/* Yields the entries in order, the older run first among equals. It borrows all of the input. */
gp_gen *gp_merge(gp_gen *g, gp_merge_input input);

#endif
