/* Merging sorted runs. */
#ifndef GP_MERGE_H
#define GP_MERGE_H

#include "lib/spill/file.h"
#include "lib/spill/load.h"

#define GP_LOADS 4

typedef struct gp_sorted_run {
    uint64_t offset;
    uint64_t size;
} gp_sorted_run;

typedef struct gp_merge_input {
    const gp_spill_file *file;
    const gp_sorted_run *runs;
    size_t run_count;
    size_t read_size; /* of each run's buffer, unless its entries are larger */

    /* Newer runs, which are still in memory. */
    const gp_load *loads[GP_LOADS];
    size_t load_count;
} gp_merge_input;

/* Yields the entries in order, the older run first among equals. It borrows all of the input. */
gp_gen *gp_merge(gp_gen *g, gp_merge_input input);

/* The same, in batches of about `size` bytes. They lie in the caller's two buffers in turn, so a
 * batch outlasts the next pull, even if that ends the merge. An entry that is larger does not. */
gp_gen *gp_merge_in_batches(gp_gen *g, gp_merge_input input, size_t size, gp_buffer buffers[2]);

#endif
