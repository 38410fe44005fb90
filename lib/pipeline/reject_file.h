/* The file of --rejects, compressed if its extension says so. For the caller's thread only. */
#ifndef GP_REJECT_FILE_H
#define GP_REJECT_FILE_H

#include "lib/pipeline/run.h"

typedef struct gp_reject_file gp_reject_file;

/* Sets the run's `rejects`, if they are wanted and not open yet. False after failing g. */
bool gp_open_rejects(gp_gen *g, gp_run_state *run);
void gp_release_rejects(gp_run_state *run);

/* These return an error that the caller owns, or NULL. The run commits a finished file. */
const gp_error *gp_write_reject(gp_reject_file *file, gp_value line);
const gp_error *gp_finish_rejects(gp_reject_file *file);

#endif
