/* flatten: nested objects as dotted names. */
#include "stages/formats/json/flatten.h"
#include "stages/registry.h"

GP_GENERATOR(flatten, gp_flattener, g, flattener)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_flattener(g, flattener));
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_flatten_record(g, flattener, item.record));
        GP_YIELD(g, gp_record_value(&flattener->record));
    }
    GP_END(g);
}

/* Any cell may turn out to hold an object. */
static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    (void)frame;
    (void)schema;
    return gp_stage_yields_open(g);
}

const gp_stage gp_flatten_stage = {
    .size = sizeof(gp_stage),
    .name = "flatten",
    .summary = "Turns nested objects into columns with dotted names.",
    .example = "read events.jsonl ! flatten ! select 'user.*'",
    .traits = GP_STAGE_PARALLEL,
    .generator = &flatten_generator,
    .bind = bind,
};

gp_gen *gp_flatten(gp_gen *input)
{
    return gp_add_stage(input, &gp_flatten_stage, NULL, NULL, NULL);
}
