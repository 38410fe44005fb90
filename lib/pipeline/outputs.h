/* The outputs of a run: all take their place after a clean end, or none does. An error that is
 * returned is the caller's. */
#ifndef GP_OUTPUTS_H
#define GP_OUTPUTS_H

#include "lib/pipeline/run.h"

/* Opens an output for a pipeline's own generator, which works for no stage. */
const gp_error *gp_run_add_output(gp_run_state *run, const char *path, gp_output **added);

/* After a clean end: closes every complete output, and only then renames the first. */
const gp_error *gp_run_commit(gp_run_state *run);

/* Removes what has not been committed. */
void gp_run_discard(gp_run_state *run);

/* A new output, which the run commits or discards. NULL if that has failed g. */
gp_output *gp_run_open_output(gp_gen *g, const char *path);
gp_output *gp_run_adopt_output(gp_gen *g, int descriptor, const char *name);

/* The same, for a path that it copies, making the folders that are missing. It is shelved. */
gp_output *gp_run_open_output_in_folders(gp_gen *g, const char *path);

/* Takes the bytes, which end in a NUL, and on commit gives them to the user. */
void gp_run_hand_over(gp_run_state *run, gp_buffer *bytes, char **data, size_t *size);

#endif
