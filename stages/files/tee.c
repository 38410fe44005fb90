/* tee: passes records on, and writes them all to a file as well. */
#include "lib/pipeline/branch.h"
#include "lib/pipeline/outputs.h"
#include "stages/registry.h"

struct tee {
    const char *path;
    gp_branch branch;
};

GP_GENERATOR(tee, struct tee, g, f)
{
    GP_BEGIN(g);
    while (!gp_ended(gp_input(g))) {
        gp_value item;
        item = gp_poll(gp_input(g));
        if (item.kind != GP_INVALID) {
            GP_REQUIRE(g, gp_branch_add(g, &f->branch, item.record));
            GP_YIELD(g, item);
        } else if (!gp_ended(gp_input(g))) {
            GP_REQUIRE(g, gp_pause_of(gp_input(g)) != GP_WOULD_BLOCK ||
                              gp_branch_flush(g, &f->branch));
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_REQUIRE(g, gp_branch_finish(g, &f->branch));
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct tee *f = frame;
    if (strcmp(f->path, "-") == 0) {
        return gp_fail(g, GP_EUSAGE, "FILE cannot be - (to watch the records: tee /dev/stderr)");
    }
    return gp_keep_branch(g, &f->branch, f->path);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct tee *f = frame;
    return gp_branch_open(g, &f->branch, gp_run_open_output(g, f->path), schema);
}

static const gp_option options[] = {
    {
        .name = "FILE",
        .help = "Its extensions choose the format and the codec.",
        .required = true,
        .offset = offsetof(struct tee, path),
    },
    {0},
};

const gp_stage gp_tee_stage = {
    .size = sizeof(gp_stage),
    .name = "tee",
    .summary = "Passes records on and writes them all to a file, even if a later stage stops.",
    .example = "read orders.csv ! tee copy.jsonl.gz ! count",
    .traits = GP_STAGE_DRAINED,
    .generator = &tee_generator,
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_tee(gp_gen *input, const char *path)
{
    return gp_add_stage(input, &gp_tee_stage, NULL, NULL, path);
}
