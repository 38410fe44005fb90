/* Flattening: {"user":{"city":"Oslo"}} becomes one column, user.city. Arrays and empty objects stay
 * as they are. Where names clash, the first that was not nested keeps its name, and the others
 * get _2, _3 and so on. */
#ifndef GP_FLATTEN_H
#define GP_FLATTEN_H

#include "lib/base/arena.h"
#include "lib/gen/gen.h"
#include "lib/record/record.h"

typedef struct gp_flattener {
    gp_record record;
    gp_buffer values;
    gp_buffer nested; /* a flag for each value */
    gp_buffer listing;
    gp_buffer prefix; /* the keys down to the object in hand, each with its dot */
    bool met_object;
    gp_arena scratch;
    gp_shapes shapes;
} gp_flattener;

/* Prepares a zeroed flattener, to be released when g ends. */
bool gp_keep_flattener(gp_gen *g, gp_flattener *flattener);

/* The flat record, which lasts until the next call and no longer than the one it is made from. Its
 * shape is open, and usually keeps its address while the names stay the same. NULL if that has
 * failed g. */
const gp_record *gp_flatten_record(gp_gen *g, gp_flattener *flattener, const gp_record *record);

#endif
