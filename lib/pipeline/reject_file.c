/* Lines are pushed through a compress stage as records are through a branch. */
#include "lib/pipeline/reject_file.h"

#include "lib/pipeline/batch.h"
#include "lib/pipeline/outputs.h"
#include "lib/pipeline/plan.h"

#define HELD (64 * GP_KIB)

struct gp_reject_file {
    gp_output *output;
    gp_plan plan;
    gp_gen *chain;
    gp_buffer lines;
    bool ending;
};

bool gp_open_rejects(gp_gen *g, gp_run_state *run)
{
    const char *path = run->settings.rejects;
    if (!path || run->rejects) {
        return true;
    }
    gp_reject_file *file = gp_arena_zeros(&run->arena, 1, sizeof *file);
    if (!file) {
        return gp_fail_memory(g);
    }
    run->old_rejects = gp_identify_file(path, -1);
    const gp_error *error = gp_run_add_output(run, path, &file->output);
    if (error) {
        return gp_raise(g, error);
    }
    run->rejects = file;
    file->plan =
        (gp_plan){.run = run, .destination = {.path = path, .live = !file->output->target}};
    if (!gp_plan_make(g, &file->plan, NULL, GP_FLOW_TEXT, GP_FLOW_BYTES)) {
        return false;
    }
    gp_gen *lines = gp_pushed(&file->lines, &file->ending, GP_WOULD_BLOCK);
    file->chain = lines ? gp_plan_connect(&file->plan, lines, NULL) : NULL;
    error = gp_error_of(file->chain);
    return !error || gp_raise(g, gp_error_ref(error));
}

void gp_release_rejects(gp_run_state *run)
{
    gp_reject_file *file = run->rejects;
    if (file) {
        gp_unref(file->chain);
        gp_plan_free(&file->plan);
        gp_buffer_free(&file->lines);
        run->rejects = NULL;
    }
}

static const gp_error *flush(gp_reject_file *file)
{
    return gp_output_write_ready(file->output, file->chain);
}

const gp_error *gp_write_reject(gp_reject_file *file, gp_value line)
{
    if (!gp_buffer_append(&file->lines, line.text, line.length)) {
        return gp_error_no_memory();
    }
    return file->plan.destination.live || file->lines.length >= HELD ? flush(file) : NULL;
}

const gp_error *gp_finish_rejects(gp_reject_file *file)
{
    file->ending = true;
    file->output->complete = true;
    return flush(file);
}
