/* A spool keeps batches of bytes, to give them back in order: in memory while they are few, and in
 * a spill file beyond that. */
#ifndef GP_SPOOL_H
#define GP_SPOOL_H

#include "lib/spill/file.h"

typedef struct gp_spool {
    gp_spill_file file;
    gp_buffer held;   /* the batches that follow those in the file */
    size_t allowance; /* if its owner sets this, it opens no file for as long as all fit in it */
} gp_spool;

/* Prepares a zeroed spool, to be released when g ends. */
bool gp_keep_spool(gp_gen *g, gp_spool *spool);

/* Copies the batch. False if that has failed g. */
bool gp_spool_add(gp_gen *g, gp_spool *spool, gp_value batch);

void gp_spool_clear(gp_spool *spool);

/* Yields each batch, followed by padding. It works for g's stage, and borrows the spool, to which
 * nothing may be added meanwhile. */
gp_gen *gp_spool_replay(gp_gen *g, gp_spool *spool);

#endif
