/* --profile */
#ifndef GP_CLI_PROFILE_H
#define GP_CLI_PROFILE_H

#include "lib/genpipe/watch.h"

/* Before the run. */
void start_profile(gp_gen *pipeline);

/* After it, on stderr. Nothing unless it was started and a stage has run. */
void print_profile(gp_gen *pipeline);

#endif
