/* Changing a few cells of a record, wherever they are. A record with nothing to change passes as it
 * is; any other gets an overlay. */
#ifndef GP_PATCH_H
#define GP_PATCH_H

#include "lib/base/arena.h"
#include "lib/gen/gen.h"
#include "lib/record/record.h"

#include <limits.h>

/* The first bytes of all the texts that are numbers. */
#define GP_NUMBER_STARTS "0123456789+-. \t"

typedef struct gp_patch {
    /* False if the cell stays as it is. It makes the cell GP_INVALID if memory ran out. */
    bool (*change)(void *context, gp_value *cell);
    void *context;
    gp_arena texts; /* for the new cells; they last until the next record */

    bool suspects[UCHAR_MAX + 1]; /* first bytes of the cells that may change */
    bool suspects_empty;          /* so may nulls and empty texts */
    gp_record overlay;
    gp_buffer slots;
    gp_buffer values;
} gp_patch;

/* Prepares a zeroed patch, to be released when g ends. */
bool gp_keep_patch(gp_gen *g, gp_patch *patch, bool (*change)(void *context, gp_value *cell),
                   void *context);

/* Cells that start with one of these bytes may change. `change` may be spared the others. */
void gp_patch_suspect(gp_patch *patch, gp_value first_bytes);

/* Yields the records of g's input, patched, and returns what that does. It borrows the patch. */
gp_gen *gp_patched(gp_gen *g, gp_patch *patch);

#endif
