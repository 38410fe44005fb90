/* Building pipelines from C: what joins the framework to the built-in stages. */
#include "lib/pipeline/pipeline.h"
#include "stages/registry.h"

static gp_gen *empty(void)
{
    return gp_pipeline_new(gp_builtin_stage);
}

static gp_gen *over(gp_gen *input)
{
    return gp_pipeline_over(input, gp_builtin_stage);
}

gp_gen *gp_pipeline(const char *text)
{
    return gp_pipe(empty(), text);
}

gp_gen *gp_pipeline_argv(int argc, const char *const *argv)
{
    return gp_pipe_argv(empty(), argc, argv);
}

gp_gen *gp_pipe(gp_gen *input, const char *text)
{
    return gp_pipeline_add_text(over(input), text);
}

gp_gen *gp_pipe_argv(gp_gen *input, int argc, const char *const *argv)
{
    return gp_pipeline_add_words(over(input), (gp_words){argv, argc > 0 ? (size_t)argc : 0});
}

gp_gen *gp_register(gp_gen *pipeline, const gp_stage *stage)
{
    return gp_pipeline_register(over(pipeline), stage);
}

gp_gen *gp_start_with(const gp_stage *stage, const void *frame, gp_words values)
{
    return gp_pipeline_add_stage(empty(), stage, frame, NULL, values);
}

gp_gen *gp_add_stage(gp_gen *input, const gp_stage *stage, const void *frame, const char *options,
                     const char *value)
{
    return gp_pipeline_add_stage(over(input), stage, frame, options,
                                 (gp_words){&value, value != NULL});
}

gp_gen *gp_add_counted_stage(gp_gen *input, const gp_stage *stage, const char *options,
                             int64_t count)
{
    gp_spelling room = {""};
    gp_value text = gp_value_text(gp_int(count), &room);
    room.text[text.length] = '\0';
    return gp_add_stage(input, stage, NULL, options, room.text);
}

gp_gen *gp_add_stage_with_values(gp_gen *input, const gp_stage *stage, const char *options,
                                 gp_words values)
{
    return gp_pipeline_add_stage(over(input), stage, NULL, options, values);
}
