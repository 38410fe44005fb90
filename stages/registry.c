#include "stages/registry.h"

#include "lib/pipeline/pipeline.h"

#define ADDRESS_OF(name) &gp_##name##_stage,

const gp_stage *gp_builtin_stage(size_t index)
{
    static const gp_stage *const stages[] = {GP_BUILTIN_STAGES(ADDRESS_OF)};
    return index < GP_COUNT(stages) ? stages[index] : NULL;
}

gp_gen *gp_pipeline(const char *text)
{
    return gp_pipeline_add_text(gp_pipeline_new(gp_builtin_stage), text);
}

gp_gen *gp_pipeline_argv(int argc, const char *const *argv)
{
    gp_words words = {argv, argc > 0 ? (size_t)argc : 0};
    return gp_pipeline_add_words(gp_pipeline_new(gp_builtin_stage), words);
}
