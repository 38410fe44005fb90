/* The progress bar, on stderr. */
#ifndef GP_CLI_PROGRESS_H
#define GP_CLI_PROGRESS_H

#include "lib/genpipe/watch.h"

/* Before the run. Unless it is forced, only a terminal gets one, and only after a second. */
void start_progress(gp_gen *pipeline, bool forced);

/* After the run, and before anything else is printed. */
void stop_progress(void);

#endif
