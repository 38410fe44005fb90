#ifndef BENCH_FINISH_H
#define BENCH_FINISH_H

#include <genpipe.h>
#include <stdio.h>

/* Releases a generator that has been run, reports its error if any, and gives the exit status. */
static inline int finish(gp_gen *g)
{
    const gp_error *error = gp_error_of(g);
    if (error != NULL) {
        fprintf(stderr, "%s\n", gp_error_message(error));
    }
    gp_unref(g);
    return error != NULL;
}

#endif
