/* The files of `split`. The first few keys may have early files, which stay open. All others are
 * written in turn, so that one more descriptor serves however many there are. */
#ifndef GP_SPLIT_FILES_H
#define GP_SPLIT_FILES_H

#include "lib/pipeline/branch.h"
#include "lib/spill/table.h"

typedef struct gp_split_files {
    const char *pattern;
    gp_buffer name;
    size_t held_by_others; /* the part of the stage's allowance that is not for names */
    size_t charged;        /* to the budget, for the names so far */

    gp_branch *early;
    gp_table early_keys; /* each with a pointer to its file */
    size_t most_early;
    bool overtaken; /* a record has been too large for them, so they take no more early */

    gp_branch late;
    gp_branch *current; /* the file whose turn it is, or NULL */
    gp_buffer current_key;
} gp_split_files;

/* All of these return false after failing g. Records are given in their packed form. */

/* Prepares a zeroed struct, to be released when g ends. It borrows the pattern. */
bool gp_keep_split_files(gp_gen *g, gp_split_files *files, const char *pattern);

/* Sets *memory to what they may take, which is at most an eighth of g's allowance. */
bool gp_allow_early_files(gp_gen *g, gp_split_files *files, size_t *memory);

/* Sets *written. If that is false, this record and all later ones of its key must wait their turn.
 */
bool gp_write_early(gp_gen *g, gp_split_files *files, gp_value key, gp_value packed, bool *written);

/* The records of one key must come together: another key finishes the file. */
bool gp_write_in_turn(gp_gen *g, gp_split_files *files, gp_value key, gp_value packed);

bool gp_finish_split_files(gp_gen *g, gp_split_files *files);

#endif
