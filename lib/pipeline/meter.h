/* Meters: generators that stand between the steps of a plan that is being profiled, and nowhere
 * else. They count records, and say which step the thread is working for. */
#ifndef GP_METER_H
#define GP_METER_H

#include "lib/pipeline/plan.h"

/* Gives each stage an account, if the run has a ledger. False if that has failed g. */
bool gp_open_accounts(gp_gen *g, gp_plan *plan);

/* These take over the chain, and return it as it is if the step has no account. */

/* For a chain that ends with a copy of the step. At the end of a lane it does not feed the next
 * step, which may never ask for those records. */
gp_gen *gp_meter_output(const gp_plan_step *step, gp_gen *chain, bool feeds_next);

/* For the section after a parser, which gives the records of its lanes to the step at `next`. */
gp_gen *gp_meter_section(const gp_plan_step *parser, size_t next, gp_gen *chain);

/* For a plan's input, which is the user's generator. */
gp_gen *gp_meter_input(const gp_plan *plan, gp_gen *chain);

#endif
