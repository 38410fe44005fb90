/* skip: all but the first records. */
#include "stages/registry.h"

struct skip {
    int64_t left;
};

GP_GENERATOR(skip, struct skip, g, f)
{
    GP_BEGIN(g);
    if (f->left > 0) {
        GP_EACH(g, item, gp_input(g)) {
            if (--f->left == 0) {
                break;
            }
        }
    }
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_END(g);
}

static const gp_option options[] = {
    {
        .name = "N",
        .help = "How many.",
        .type = GP_OPTION_INTEGER,
        .required = true,
        .offset = offsetof(struct skip, left),
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_skip_stage = {
    .size = sizeof(gp_stage),
    .name = "skip",
    .summary = "Drops the first records.",
    .example = "range 1 6 ! skip 3",
    .generator = &skip_generator,
    .options = options,
};

gp_gen *gp_skip(gp_gen *input, int64_t count)
{
    return gp_add_counted_stage(input, &gp_skip_stage, NULL, count);
}
