/* Bad records. Those that a worker skips wait in a buffer, as notices, until the consumer comes to
 * their place: so they are reported in input order, and not at all beyond an early stop. */
#ifndef GP_REJECT_H
#define GP_REJECT_H

#include "lib/pipeline/plan.h"
#include "lib/record/packed.h"

/* Notices can stand among packed records, since they start with a size of 0. */
static inline bool gp_is_notice(const char *entry)
{
    return gp_packed_size(entry) == 0;
}

/* Reports the notice, on the caller's thread. Returns what follows it, or NULL after failing g. */
const char *gp_report_notice(gp_gen *g, const char *entry);

/* For a stage that stops the source early. The records that it has let through then stand for the
 * whole input: if later stages skip them all, the run fails. */
void gp_stop_early(gp_gen *g, uint64_t passed);

/* At the plan's end. Where a record became several, the run fails only if all of those were bad. */
void gp_count_extra_records(const gp_plan *plan);

#endif
