/* Bad records. Those that a worker skips wait in a buffer, as notices, until the consumer comes to
 * their place: so they are reported in input order, and not at all beyond an early stop. */
#ifndef GP_REJECT_H
#define GP_REJECT_H

#include "lib/pipeline/run.h"
#include "lib/record/packed.h"

/* Notices can stand among packed records, since they start with a size of 0. */
static inline bool gp_is_notice(const char *entry)
{
    return gp_packed_size(entry) == 0;
}

/* Reports the notice, on the caller's thread. Returns what follows it, or NULL after failing g. */
const char *gp_report_notice(gp_gen *g, const char *entry);

#endif
