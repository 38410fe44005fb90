#include "stages/registry.h"

#include "lib/genpipe/pipeline.h"

#define ADDRESS_OF(name) &gp_##name##_stage,

const gp_stage *gp_builtin_stage(size_t index)
{
    static const gp_stage *const stages[] = {GP_BUILTIN_STAGES(ADDRESS_OF)};
    return index < GP_COUNT(stages) ? stages[index] : NULL;
}
