/* Where to cut a file between records, without reading it from its start. */
#ifndef GP_CUT_H
#define GP_CUT_H

#include "lib/io/source.h"
#include "lib/io/units.h"

/* Moves the mark back to the end of the last record before it that is not blank, or else to the
 * floor, which must lie between records. The answer is proved, so it does not depend on the floor,
 * and readers that ask about one place agree. Returns an error that the caller owns, or NULL. */
const gp_error *gp_find_cut(const gp_source *source, gp_mark floor, gp_mark *mark);

#endif
