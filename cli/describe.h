/* The parts that help, the man page and the reference share. */
#ifndef GP_CLI_DESCRIBE_H
#define GP_CLI_DESCRIBE_H

#include "cli/catalog.h"
#include "cli/page.h"

#define SYNOPSIS "genpipe [OPTION...] STAGE [ARG...] [! STAGE [ARG...]]..."

void describe_chain(const struct layout *layout);
void describe_leading_options(const struct layout *layout);
void describe_exit_status(const struct layout *layout);
void describe_stage(const struct layout *layout, const gp_stage *stage);

void describe_syntax(const struct layout *layout);
void describe_function(const struct layout *layout, struct listed_function listed);

/* A list of functions under the name of each family, which `heading` prints. */
void describe_families(const struct layout *layout, void (*heading)(const char *title));

#endif
