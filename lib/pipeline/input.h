/* A user's generator at the start of a pipeline. */
#ifndef GP_INPUT_H
#define GP_INPUT_H

#include "lib/pipeline/plan.h"

/* What the input yields, judged by its first item (GP_INVALID if it has none) and by what the first
 * stage takes. */
gp_flow gp_flow_of_input(gp_value first, gp_flow taken);

/* The schema of an input of records, which the caller owns. NULL if memory ran out. */
const gp_schema *gp_schema_of_input(gp_gen *input, gp_value first);

/* Takes over the input, and yields its items as built-in stages expect them. It borrows the
 * schema, which only records need. */
gp_gen *gp_adapt_input(gp_gen *input, gp_flow flow, const gp_schema *schema, gp_run_state *run);

#endif
