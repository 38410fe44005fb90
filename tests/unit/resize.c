#include "tests/unit/resize.h"

#include "lib/io/blocks.h"
#include "lib/pipeline/pipeline.h"

struct resize {
    size_t block_size;
    bool in_lanes;
};

GP_GENERATOR(resize, struct resize, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_END(g);
}

/* The first copy is bound after the parser has read its header, and before it fills a block. */
static bool bind_resize(gp_gen *g, void *frame, const gp_schema *schema)
{
    (void)schema;
    const struct resize *f = frame;
    const gp_instance *instance = gp_instance_of(g);
    if (!instance->lane) {
        const gp_plan_step *parser = instance->step - 1;
        parser->instance->blocks->block_size = f->block_size;
    }
    if (!f->in_lanes) {
        gp_stage_keep_serial(g);
    }
    return true;
}

gp_gen *in_blocks_of(gp_gen *pipeline, size_t size, bool in_lanes)
{
    static const gp_stage stage = {
        .size = sizeof(gp_stage),
        .name = "resize",
        .traits = GP_STAGE_PARALLEL,
        .generator = &resize_generator,
        .bind = bind_resize,
    };
    struct resize frame = {size, in_lanes};
    return gp_pipeline_add_stage(pipeline, &stage, &frame, NULL, (gp_words){0});
}
