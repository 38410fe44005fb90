/* Ending a run on a signal, with nothing left behind. */
#ifndef GP_CLI_SIGNALS_H
#define GP_CLI_SIGNALS_H

#include "lib/genpipe.h"

/* Has SIGINT, SIGTERM and SIGHUP cancel the pipeline, or with NULL none. */
void cancel_on_signal(gp_gen *pipeline);

/* If one came, dies of it now, so that the parent sees why the run ended. */
void die_if_signalled(void);

#endif
