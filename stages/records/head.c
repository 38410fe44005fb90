/* head: the first records. Its end closes all that is upstream. */
#include "lib/pipeline/reject.h"
#include "stages/registry.h"

struct head {
    int64_t count;
    int64_t passed;
};

GP_GENERATOR(head, struct head, g, f)
{
    GP_BEGIN(g);
    if (f->count > 0) {
        GP_EACH(g, item, gp_input(g)) {
            GP_YIELD(g, item);
            if (++f->passed == f->count) {
                gp_stop_early(g, (uint64_t)f->passed);
                break;
            }
        }
    }
    GP_END(g);
}

static const gp_option options[] = {
    {
        .name = "N",
        .help = "How many; 10 by default.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct head, count),
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_head_stage = {
    .size = sizeof(gp_stage),
    .name = "head",
    .summary = "Keeps the first records, and stops reading.",
    .example = "range 1 ! head 3",
    .generator = &head_generator,
    .defaults = &(const struct head){.count = 10},
    .options = options,
};

gp_gen *gp_head(gp_gen *input, int64_t count)
{
    return gp_add_counted_stage(input, &gp_head_stage, NULL, count);
}
