/* Stages pull, so the chain starts with a generator that pauses whenever it has nothing to give,
 * and pushing is pulling until that pause comes out at the other end. */
#include "lib/pipeline/branch.h"

#include "lib/pipeline/batch.h"

#define BATCH_SIZE (56 * GP_KIB) /* so that its buffer stays within 64 KiB */

static void dismantle(void *resource)
{
    gp_branch *branch = resource;
    gp_unref(branch->chain);
    gp_plan_free(&branch->plan);
    branch->chain = NULL;
    branch->output = NULL;
    branch->ending = false;
}

static bool plan(gp_gen *g, gp_branch *branch)
{
    branch->plan = (gp_plan){.run = gp_run_of(g), .destination.path = branch->path};
    return gp_plan_make(g, &branch->plan, NULL, GP_FLOW_RECORDS, GP_FLOW_BYTES);
}

bool gp_keep_branch(gp_gen *g, gp_branch *branch, const char *path)
{
    branch->path = path;
    bool planned = gp_keep_packer(g, &branch->packer) && gp_keep_buffer(g, &branch->batch) &&
                   gp_defer(g, dismantle, branch) && plan(g, branch);
    dismantle(branch);
    return planned;
}

bool gp_branch_open(gp_gen *g, gp_branch *branch, gp_output *output, const gp_schema *schema)
{
    const size_t promised = gp_run_of(g)->promised;
    if (!output || !plan(g, branch)) {
        return false;
    }
    gp_run_of(g)->promised = promised; /* the first plan has asked for the encoder's memory */
    gp_gen *batches = gp_child(g, gp_pushed(&branch->batch, &branch->ending, GP_BLOCK_END));
    gp_gen *records = batches ? gp_unpacking(batches, schema) : NULL;
    branch->output = output;
    branch->chain = records ? gp_plan_connect(&branch->plan, records, schema) : NULL;
    const gp_error *error = gp_error_of(branch->chain);
    return !error || gp_raise(g, gp_error_ref(error));
}

bool gp_branch_flush(gp_gen *g, gp_branch *branch)
{
    const gp_error *error = gp_output_write_ready(branch->output, branch->chain);
    return !error || gp_raise(g, error);
}

static bool flush_if_full(gp_gen *g, gp_branch *branch)
{
    return branch->batch.length < BATCH_SIZE || gp_branch_flush(g, branch);
}

bool gp_branch_add(gp_gen *g, gp_branch *branch, const gp_record *record)
{
    return (gp_pack_in_batch(&branch->packer, record, &branch->batch) || gp_fail_memory(g)) &&
           flush_if_full(g, branch);
}

bool gp_branch_add_packed(gp_gen *g, gp_branch *branch, gp_value packed)
{
    return (gp_buffer_append(&branch->batch, packed.text, packed.length) || gp_fail_memory(g)) &&
           flush_if_full(g, branch);
}

bool gp_branch_finish(gp_gen *g, gp_branch *branch)
{
    branch->ending = true;
    if (!gp_branch_flush(g, branch)) {
        return false;
    }
    const gp_error *error = gp_output_close(branch->output);
    branch->output->complete = !error;
    dismantle(branch);
    return !error || gp_raise(g, error);
}
