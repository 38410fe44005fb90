/* Ways to have a pipeline meet its input in pieces. */
#ifndef TESTS_CUTS_H
#define TESTS_CUTS_H

#include "stages/codecs/codec.h"
#include "tests/unit/resize.h"
#include "tests/unit/support.h"

/* Makes stdin hold a few kilobytes at most, of which one read gets only those before the cut. */
void cut_stdin(gp_value bytes, size_t cut);

/* Yields the bytes, which it borrows, in chunks of these sizes. */
gp_gen *in_pieces(gp_value bytes, size_t first_size, size_t later_size);

/* These take over the chunks. The output is all of them joined, or what they decode to. */
outcome gather_chunks(gp_gen *chunks);
outcome decode_chunks(gp_gen *chunks, const char *name, const gp_codec *codec);

#endif
