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

/* The records that a stage has let through, before it stops the source early. */
typedef struct gp_passed {
    uint64_t sources; /* counts once a record that became several */
    gp_place last;
} gp_passed;

void gp_count_passed(gp_passed *passed, const gp_record *record);

/* Those records then stand for the whole input: if later stages skip them all, the run fails. */
void gp_stop_early(gp_gen *g, const gp_passed *passed);

#endif
