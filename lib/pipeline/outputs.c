#include "lib/pipeline/outputs.h"

#include "lib/pipeline/reject_file.h"

#include <inttypes.h>
#include <search.h>

const gp_error *gp_run_commit(gp_run_state *run)
{
    if (run->records_read > 0 && run->skipped_of_input >= run->records_read + run->extra_records) {
        return gp_error_new(GP_EDATA, (gp_place){0},
                            "no record was good: all %" PRIu64 " were bad (to see why, run it "
                            "without skipping)",
                            run->skipped_of_input);
    }
    const gp_error *error = run->rejects ? gp_finish_rejects(run->rejects) : NULL;
    for (gp_output *output = run->outputs; output && !error; output = output->next) {
        error = output->complete ? gp_output_close(output) : NULL;
    }
    error = error ? error : gp_run_cancellation(run);
    for (gp_output *output = run->outputs; output && !error; output = output->next) {
        error = output->complete ? gp_output_commit(output) : NULL;
    }
    if (!error && run->memory_output.data) {
        *run->memory_data = run->memory_output.data;
        *run->memory_size = run->memory_output.length - 1;
        run->memory_output = (gp_buffer){0};
    }
    return error;
}

void gp_run_hand_over(gp_run_state *run, gp_buffer *bytes, char **data, size_t *size)
{
    gp_buffer_free(&run->memory_output);
    run->memory_output = *bytes;
    run->memory_data = data;
    run->memory_size = size;
    *bytes = (gp_buffer){0};
}

static void leave(void *output)
{
    (void)output;
}

void gp_run_discard(gp_run_state *run)
{
    gp_release_rejects(run);
    gp_buffer_free(&run->memory_output);
    tdestroy(run->targets, leave);
    run->targets = NULL;
    for (gp_output *output = run->outputs; output; output = output->next) {
        gp_output_discard(output);
    }
    gp_remove_shelf(&run->shelf);
    gp_remove_empty_folders(&run->made_folders);
}

static int compare_targets(const void *a, const void *b)
{
    return gp_compare_targets(a, b);
}

/* There may be very many outputs with targets, so those are compared with each other by the tree.
 */
static const gp_error *refuse_shared_file(gp_run_state *run, gp_output *output)
{
    bool shared = false;
    if (output->target) {
        gp_output *const *found = tsearch(output, &run->targets, compare_targets);
        if (!found) {
            return gp_error_no_memory();
        }
        shared = *found != output;
    }
    for (const gp_output *other = run->outputs; other && !(output->target && other->target);
         other = other->next) {
        shared |= gp_same_target(output, other);
    }
    return shared ? gp_error_new(GP_EUSAGE, (gp_place){.file = output->name},
                                 "two outputs go to this file")
                  : NULL;
}

static const gp_error *add_output(gp_run_state *run, const char *path, const int *descriptor,
                                  gp_output **added)
{
    gp_output *output = gp_arena_take(&run->arena, sizeof *output);
    if (!output) {
        return gp_error_no_memory();
    }
    const gp_error *error = NULL;
    if (descriptor) {
        gp_output_adopt(output, *descriptor, path, &run->cancel);
    } else {
        error = gp_output_open(output, path, &run->cancel);
    }
    output->watch = &run->watch;
    error = error ? error : refuse_shared_file(run, output);
    gp_output **link = &run->outputs;
    while (*link && !(*link)->target) {
        link = &(*link)->next;
    }
    output->next = *link;
    *link = output;
    *added = error ? NULL : output;
    return error;
}

const gp_error *gp_run_add_output(gp_run_state *run, const char *path, gp_output **added)
{
    return add_output(run, path, NULL, added);
}

static gp_output *new_output(gp_gen *g, const char *path, const int *descriptor)
{
    gp_output *output = NULL;
    const gp_error *error = add_output(gp_run_of(g), path, descriptor, &output);
    return !error || gp_raise(g, error) ? output : NULL;
}

gp_output *gp_run_open_output(gp_gen *g, const char *path)
{
    return new_output(g, path, NULL);
}

gp_output *gp_run_adopt_output(gp_gen *g, int descriptor, const char *name)
{
    return new_output(g, name, &descriptor);
}

gp_output *gp_run_open_output_in_folders(gp_gen *g, const char *path)
{
    gp_run_state *run = gp_run_of(g);
    const char *copy = gp_arena_copy(&run->arena, path, strlen(path));
    const gp_error *error = copy ? gp_make_folders(&run->made_folders, copy) : gp_error_no_memory();
    gp_output *output = NULL;
    error = error ? error : add_output(run, copy, NULL, &output);
    error = error ? error : gp_output_shelve(output, &run->shelf);
    return !error || gp_raise(g, error) ? output : NULL;
}
