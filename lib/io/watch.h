/* How far the inputs of a run have been read, for whoever watches it. */
#ifndef GP_WATCH_H
#define GP_WATCH_H

#include "lib/genpipe/watch.h"

#include <stdatomic.h>

typedef struct gp_watch {
    bool is_on;
    gp_write_hook *hook;
    void *context;
    _Atomic(uint64_t) done;
    _Atomic(uint64_t) total;
    atomic_bool has_unsized_input;
    atomic_bool has_typed_input;
} gp_watch;

/* Notes what kind of input the path is, or with none the descriptor, and returns its size. */
uint64_t gp_watch_size_up(gp_watch *watch, const char *path, int descriptor);

/* One input's part in that: its stored bytes from `reached` up to `end` are still to be counted. */
typedef struct gp_tally {
    gp_watch *watch; /* NULL if nobody watches */
    uint64_t reached;
    uint64_t end;
} gp_tally;

/* For the whole of an input. */
gp_tally gp_tally_for(gp_watch *watch);

void gp_tally_reach(gp_tally *tally, uint64_t offset);

/* For a share that turns out to have more or less of its input. It corrects the total. */
void gp_tally_end_at(gp_tally *tally, uint64_t end);

#endif
