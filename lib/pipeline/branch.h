/* A branch: records that a stage pushes, through a format and a compress of their own, to an
 * output. Functions that return false have failed g. */
#ifndef GP_BRANCH_H
#define GP_BRANCH_H

#include "lib/pipeline/plan.h"
#include "lib/record/packed.h"

typedef struct gp_branch {
    const char *path; /* its extensions choose the format and the codec */
    gp_plan plan;
    gp_gen *chain;
    gp_output *output; /* NULL unless it is open */
    gp_packer packer;
    gp_buffer batch;
    bool ending;
} gp_branch;

/* In `setup`: prepares a zeroed branch, to be released when g ends, and checks that such a file can
 * be written. It borrows the path. */
bool gp_keep_branch(gp_gen *g, gp_branch *branch, const char *path);

/* Starts on an output of the run, which is NULL if opening it has failed g. */
bool gp_branch_open(gp_gen *g, gp_branch *branch, gp_output *output, const gp_schema *schema);

/* Both copy the record. One output takes only one of the two forms. */
bool gp_branch_add(gp_gen *g, gp_branch *branch, const gp_record *record);
bool gp_branch_add_packed(gp_gen *g, gp_branch *branch, gp_value packed);

/* Writes what is ready. */
bool gp_branch_flush(gp_gen *g, gp_branch *branch);

/* Writes the rest and closes the output, for the run to commit. Another can then be opened. */
bool gp_branch_finish(gp_gen *g, gp_branch *branch);

#endif
