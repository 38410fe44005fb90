/* Small blocks, so that a short input has seams. The fuzzers use this too. */
#ifndef TESTS_RESIZE_H
#define TESTS_RESIZE_H

#include "lib/genpipe.h"

/* Takes over a pipeline that ends with `parse`, and has that work in blocks of this size. The
 * stage that it adds passes records on, in the lanes or after them. */
gp_gen *in_blocks_of(gp_gen *pipeline, size_t size, bool in_lanes);

#endif
