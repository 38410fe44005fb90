/* write: bytes to a file, which the run puts in place once all has succeeded, or to stdout. */
#include "lib/pipeline/outputs.h"
#include "lib/pipeline/plan.h"
#include "stages/registry.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_TERMINAL_WIDTH 80

struct write {
    const char *path;
    int descriptor; /* where there is no path */
    gp_output *output;
};

GP_GENERATOR(write, struct write, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, chunk, gp_input(g)) {
        const gp_error *error;
        error = gp_output_write(f->output, chunk.text, chunk.length);
        if (!f->path && f->descriptor == STDOUT_FILENO && gp_error_code(error) == EPIPE) {
            gp_error_unref(error); /* its reader has all that it wants */
            break;
        }
        GP_REQUIRE(g, !error || gp_raise(g, error));
    }
    f->output->complete = true;
    GP_END(g);
}

static size_t terminal_width(int descriptor)
{
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : USUAL_TERMINAL_WIDTH;
}

static bool setup(gp_gen *g, void *frame)
{
    struct write *f = frame;
    gp_run_state *run = gp_run_of(g);
    if (f->path && strcmp(f->path, "-") == 0) {
        f->path = NULL;
    }
    *gp_destination_of(g) = (gp_destination){
        .path = f->path,
        .terminal_width = f->path ? 0 : terminal_width(f->descriptor),
        .live = !f->path,
    };
    if (!f->path || gp_names_a_descriptor(f->path)) {
        run->appended = gp_identify_file(f->path, f->descriptor);
    }
    return true;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    (void)schema;
    struct write *f = frame;
    const char *name = f->descriptor == STDOUT_FILENO ? "stdout" : "output";
    f->output =
        f->path ? gp_run_open_output(g, f->path) : gp_run_adopt_output(g, f->descriptor, name);
    if (f->output && gp_destination_of(g)->codec && isatty(f->output->descriptor)) {
        return gp_refuse_terminal(g); /* which a path such as /dev/stdout has led to */
    }
    return f->output != NULL;
}

static const gp_option options[] = {
    {
        .name = "FILE",
        .help = "Stdout for none or -. A file is replaced only if the whole run succeeds.",
        .offset = offsetof(struct write, path),
    },
    {0},
};

const gp_stage gp_write_stage = {
    .size = sizeof(gp_stage),
    .name = "write",
    .summary = "Writes the output, all or nothing.",
    .example = "read orders.csv ! head 2 ! write first.csv",
    .takes = GP_FLOW_BYTES,
    .yields = GP_FLOW_END,
    .traits = GP_STAGE_IMPLIED,
    .generator = &write_generator,
    .defaults = &(const struct write){.descriptor = STDOUT_FILENO},
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_write(gp_gen *input, const char *path)
{
    return gp_add_stage(input, &gp_write_stage, NULL, NULL, path);
}

gp_gen *gp_write_fd(gp_gen *input, int descriptor)
{
    return gp_add_stage(input, &gp_write_stage, &(struct write){.descriptor = descriptor}, NULL,
                        NULL);
}
