/* Names that are not always columns: the keys of an open stream, and paths such as user.city. */
#ifndef GP_PATH_H
#define GP_PATH_H

#include "lib/gen/gen.h"
#include "lib/record/record.h"

/* A way into one cell, in records of one shape. */
typedef struct gp_path {
    struct gp_key *key; /* NULL if there is no path */
    size_t root;        /* the column */
    gp_value steps;     /* what follows its name */
} gp_path;

/* The length of the longest start of the name, below `limit`, that a step follows; else 0. */
size_t gp_shorter_root(gp_value name, size_t limit);

/* For a name that is not a column: sets the path, if a start of the name is one. In an open shape
 * it notes a miss otherwise. It borrows the name. False if that has failed g. */
bool gp_find_path(gp_gen *g, const gp_schema *schema, gp_value name, gp_path *path);

/* Notes whether an open shape has the name. False if that has failed g. */
bool gp_note_key(gp_gen *g, gp_value name, bool found);

/* Whether it has been given this name before in this round, which starts as 0. It may fail g. */
bool gp_is_named_again(gp_gen *g, gp_value name, uint64_t *round);

/* What lies there, else null. It lasts until the stage reads that path in another record.
 * GP_INVALID if that has failed the stage. */
gp_value gp_read_path(const gp_path *path, const gp_record *record);

#endif
