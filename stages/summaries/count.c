/* count: each block is counted where it is parsed, and the counts are added up. */
#include "lib/record/record.h"
#include "stages/registry.h"

struct count {
    gp_value total;
    gp_record record;
};

static int64_t count_until_stopped(gp_gen *input)
{
    int64_t count = 0;
    while (gp_poll(input).kind != GP_INVALID) {
        count++;
    }
    return count;
}

GP_GENERATOR(count_blocks, struct count, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    for (;;) {
        GP_YIELD(g, gp_int(count_until_stopped(gp_input(g))));
        if (gp_ended(gp_input(g))) {
            break;
        }
        GP_RELAY(g, gp_input(g));
    }
    GP_END(g);
}

GP_GENERATOR(count, struct count, g, f)
{
    GP_BEGIN(g);
    f->total = gp_int(0);
    GP_EACH(g, part, gp_input(g)) {
        f->total.integer += part.integer;
    }
    f->record =
        (gp_record){.schema = gp_stage_schema(g), .form = GP_FORM_VALUES, .values = &f->total};
    GP_YIELD(g, gp_record_value(&f->record));
    GP_END(g);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    (void)frame;
    (void)schema;
    return gp_stage_yields_names(g, (const char *[]){"count"}, 1);
}

const gp_stage gp_count_stage = {
    .size = sizeof(gp_stage),
    .name = "count",
    .summary = "Yields one record, whose column `count` is the number of records.",
    .example = "read orders.csv ! count",
    .generator = &count_generator,
    .bind = bind,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage), .generator = &count_blocks_generator},
};

gp_gen *gp_count(gp_gen *input)
{
    return gp_add_stage(input, &gp_count_stage, NULL, NULL, NULL);
}
