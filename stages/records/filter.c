/* filter: the records for which an expression is true. */
#include "lib/expr/program.h"
#include "stages/registry.h"

struct filter {
    const char *text;
    gp_program program;
    const gp_node *test;
};

GP_GENERATOR(filter, struct filter, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_program_next(&f->program, item.record));
        gp_value truth;
        truth = gp_evaluate(f->test, &f->program);
        if (truth.kind == GP_BOOL && truth.integer) {
            GP_YIELD(g, item);
        } else if (truth.kind == GP_INVALID) {
            GP_REQUIRE(g, gp_reject_problem(&f->program));
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct filter *f = frame;
    f->test = gp_keep_program(g, &f->program) ? gp_compile_test(&f->program, f->text) : NULL;
    return f->test != NULL;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    (void)g;
    struct filter *f = frame;
    return gp_bind_program(&f->program, schema);
}

static const gp_option options[] = {
    {
        .name = "EXPR",
        .help = "The test. A record for which it is null is dropped too.",
        .required = true,
        .offset = offsetof(struct filter, text),
    },
    {0},
};

const gp_stage gp_filter_stage = {
    .size = sizeof(gp_stage),
    .name = "filter",
    .summary = "Keeps the records for which an expression is true.",
    .example = "read orders.csv ! filter 'product == \"tea\" and price > 7'",
    .traits = GP_STAGE_PARALLEL,
    .generator = &filter_generator,
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_filter(gp_gen *input, const char *expression)
{
    return gp_add_stage(input, &gp_filter_stage, NULL, NULL, expression);
}
