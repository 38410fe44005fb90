/* An errand is one pull from a generator, made by a worker while the owner does something else. */
#ifndef GP_ERRAND_H
#define GP_ERRAND_H

#include "lib/pipeline/run.h"

/* All zeros is one that has not been sent. */
typedef struct gp_errand {
    gp_job job;
    gp_pool *pool;
    gp_gen *source; /* owned */
    gp_value item;
    bool is_short; /* set by the owner of many: any thread that waits may then do this one */
} gp_errand;

/* Takes over a generator that never blocks and runs none of the user's code. The owner must leave
 * alone all that it uses until the errand has been awaited or dropped. */
void gp_send_errand(gp_gen *g, gp_errand *errand, gp_gen *source);

/* Leaves in `item` what was pulled, which is GP_INVALID after the end or if nothing was sent. False
 * if the source has failed, and so has g. */
bool gp_await_errand(gp_gen *g, gp_errand *errand);

/* Waits for it, whatever comes of it, and releases the source. */
void gp_drop_errand(gp_errand *errand);

#endif
