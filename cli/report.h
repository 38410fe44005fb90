/* Telling on stderr how things have ended. An int that is returned is the exit status. */
#ifndef GP_CLI_REPORT_H
#define GP_CLI_REPORT_H

#include "lib/genpipe.h"

/* `script` is the file that the pipeline was read from, or NULL. */
int report_error(const gp_error *error, const char *script);
int report_run(gp_gen *pipeline, const char *script);

/* "genpipe: LABEL: text", which changes no status. */
void report_note(const char *label, const char *format, ...) GP_PRINTF(2, 3);

/* After printing on stdout. */
int finish_printing(void);

#endif
