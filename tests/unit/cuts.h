/* Ways to have a pipeline meet its input in pieces. */
#ifndef TESTS_CUTS_H
#define TESTS_CUTS_H

#include "tests/unit/support.h"

/* Takes over a pipeline that ends with `parse`, and has that work in blocks of this size. The
 * stage that it adds passes records on, in the lanes or after them. */
gp_gen *in_blocks_of(gp_gen *pipeline, size_t size, bool in_lanes);

/* Makes stdin hold a few kilobytes at most, of which one read gets only those before the cut. */
void cut_stdin(gp_value bytes, size_t cut);

#endif
