/* Watching a run: how far it has come, and what each stage has cost. Ask before the first pull.
 * Either covers the whole chain, and costs nothing unless it is asked for. */
#ifndef GENPIPE_WATCH_H
#define GENPIPE_WATCH_H

#include "generator.h"

GP_DECLARATIONS_BEGIN

/* Bytes of files and descriptors as they are stored, so compressed if they are. */
typedef struct gp_progress {
    uint64_t done;
    uint64_t total; /* 0 if it is not known, as with a pipe */
    bool is_typed;  /* an input is a terminal */
} gp_progress;

/* Called before, and again after, each write to an output that is read as it is written, such as
 * stdout. It lets a display on the same terminal get out of the way. */
typedef void gp_write_hook(int descriptor, gp_value bytes, bool written, void *context);

/* Has the run keep track of its progress. The hook may be NULL. */
GP_API void gp_watch_progress(gp_gen *pipeline, gp_write_hook *hook, void *context);

/* Safe in a signal handler and from any thread, for as long as the caller holds a reference. */
GP_API gp_progress gp_progress_of(gp_gen *pipeline);

/* One stage, summed over all threads. */
typedef struct gp_cost {
    const char *stage;
    int64_t records_in; /* -1 where what passes is not records */
    int64_t records_out;
    double seconds;    /* of CPU time, sampled every few milliseconds */
    uint64_t spilled;  /* bytes */
    bool worked_ahead; /* its figures may include work for records past an early stop */
} gp_cost;

/* Has the run keep its costs, which slows it. If memory runs out, the pipeline fails. */
GP_API void gp_watch_costs(gp_gen *pipeline);

/* Once it has ended: those of a stage, in the order of the chain. False past the last. */
GP_API bool gp_cost_of(gp_gen *pipeline, size_t index, gp_cost *cost);

GP_DECLARATIONS_END

#endif
