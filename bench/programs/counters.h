/* Generators of 0, 1, ... up to but not including `stop`. The caller owns each.
 *
 * They have a file of their own so that the compiler cannot merge them with their consumer. */
#ifndef BENCH_COUNTERS_H
#define BENCH_COUNTERS_H

#include <genpipe.h>

gp_gen *stackless_counter(int64_t stop);
gp_gen *stackful_counter(int64_t stop);

/* A stackless counter under so many generators that each yield from the next. */
gp_gen *nested_counter(int64_t stop, int64_t levels);

#endif
