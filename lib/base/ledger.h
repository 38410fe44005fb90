/* What each stage of a run has cost. A thread says whom it is working for; whenever the system's
 * coarse clock has ticked, its CPU time goes to that account. So time is sampled, with no signal
 * and no thread. A NULL ledger or account keeps nothing. */
#ifndef GP_LEDGER_H
#define GP_LEDGER_H

#include "lib/base/base.h"

#include <stdatomic.h>

typedef struct gp_account {
    const char *stage;
    bool takes_records;
    bool yields_records;
    bool is_in_lanes;
    bool stopped_early; /* so the lanes before it may have worked ahead */
    _Atomic(uint64_t) records_in;
    _Atomic(uint64_t) records_out;
    _Atomic(uint64_t) nanoseconds;
    _Atomic(uint64_t) spilled;
} gp_account;

typedef struct gp_ledger gp_ledger;

/* NULL if memory ran out. */
gp_ledger *gp_ledger_new(void);
void gp_ledger_free(gp_ledger *ledger);

/* For one thread. The ledger owns the accounts. NULL if memory ran out, or past the last. */
gp_account *gp_ledger_open(gp_ledger *ledger, const char *stage);
gp_account *gp_ledger_account(const gp_ledger *ledger, size_t index);

/* The calling thread's account from now on. Returns the one before, to switch back to. */
gp_account *gp_ledger_switch(gp_ledger *ledger, gp_account *account);
gp_account *gp_ledger_current(gp_ledger *ledger);

#endif
