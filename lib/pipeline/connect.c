/* Turning the steps of a plan into a chain of generators. */
#include "lib/io/blocks.h"
#include "lib/pipeline/meter.h"
#include "lib/pipeline/section.h"

/* So much text is checked for damage before a column is said to be missing. That is more often a
 * slip of the user's, which should be told at once. */
#define TEXT_CHECKED_FOR_DAMAGE (16 * GP_MIB)

gp_gen *gp_plan_adopt(gp_plan_step *step, gp_gen *g, struct gp_lane *lane)
{
    gp_plan *plan = step->plan;
    gp_instance *instance = g ? gp_arena_take(&plan->arena, sizeof *instance) : NULL;
    if (!instance) {
        gp_unref(g);
        return NULL;
    }
    *instance = (gp_instance){
        .context = {.stage_name = step->name,
                    .budget = &plan->run->budget,
                    .ledger = plan->run->ledger,
                    .sightings = &plan->run->sightings,
                    .keeps_sources = plan->run->settings.rejects != NULL},
        .run = plan->run,
        .step = step,
        .lane = lane,
        .next = plan->instances,
    };
    plan->instances = instance;
    g->context = &instance->context;
    return g;
}

bool gp_step_is_parallel(const gp_plan_step *step)
{
    bool may_be = step->is_first_half || (step->stage->traits & GP_STAGE_PARALLEL);
    return may_be && !step->instance->serial && !(step->stage->traits & GP_STAGE_DRAINED);
}

/* Stages that could run in lanes are used to being ahead. Skipped records would be reported out of
 * their order. */
bool gp_may_read_ahead(const gp_gen *g)
{
    const gp_instance *instance = gp_instance_of(g);
    if (instance->run->skips) {
        return false;
    }
    if (instance->lane) {
        return true;
    }
    const gp_plan_step *steps = instance->step->plan->steps;
    for (size_t i = (size_t)(instance->step - steps); i-- > 0;) {
        const gp_blocks *blocks = steps[i].instance->blocks;
        if (blocks) {
            return !gp_blocks_are_foreign(blocks);
        }
        if (!gp_step_is_parallel(&steps[i])) {
            return false;
        }
    }
    return false;
}

static bool bind_copy(const gp_plan_step *step, gp_gen *g, const gp_schema *schema)
{
    gp_stage_yields(g, schema);
    return !step->stage->bind || step->stage->bind(g, g->frame, schema);
}

/* Shapes are told apart by their address, so a copy is bound to the schema of the copy before. */
gp_gen *gp_plan_copy(gp_plan_step *step, gp_gen *input, struct gp_lane *lane)
{
    if (!input || !gp_live(input)) {
        return input;
    }
    const gp_schema *schema =
        gp_instance_of(input)->schema ? gp_instance_of(input)->schema : step->input_schema;
    gp_gen *g = gp_plan_adopt(step, gp_new(step->stage->generator, step->frame), lane);
    if (g && (!step->stage->setup || step->stage->setup(g, g->frame))) {
        bind_copy(step, g, schema);
    }
    return gp_own(g, input);
}

/* `blocks`, if not NULL, are those whose header gave the columns. Damage may have garbled it. */
static gp_gen *failed_chain(gp_gen *chain, const gp_gen *culprit, gp_blocks *blocks)
{
    const gp_error *error = gp_error_of(culprit);
    const gp_error *damage = blocks && gp_error_code(error) == GP_EUSAGE
                                 ? gp_blocks_find_damage(blocks, TEXT_CHECKED_FOR_DAMAGE)
                                 : NULL;
    gp_gen *failure = gp_failure(damage ? damage : gp_error_ref(error));
    gp_unref(chain);
    return failure;
}

static bool bind_first_copy(gp_plan_step *step)
{
    gp_plan *plan = step->plan;
    if (step->input_schema) {
        return true;
    }
    step->input_schema = plan->schema;
    bool bound = bind_copy(step, step->g, plan->schema);
    plan->schema = step->instance->schema;
    return bound;
}

/* How many steps from `first` on can run in lanes. It binds them, and perhaps one more. */
static size_t parallel_run(gp_plan *plan, size_t first)
{
    size_t count = 0;
    while (first + count < plan->count) {
        gp_plan_step *step = &plan->steps[first + count];
        if (!gp_step_is_parallel(step) || !bind_first_copy(step) || !gp_step_is_parallel(step)) {
            break;
        }
        count++;
        if (step->is_first_half) {
            break;
        }
    }
    return count;
}

static gp_gen *append(gp_plan_step *step, gp_gen *chain)
{
    gp_gen *g = step->g;
    step->g = step->stage->traits & GP_STAGE_DRAINED ? gp_ref(g) : NULL;
    return gp_meter_output(step, chain ? gp_own(g, chain) : g, true);
}

gp_gen *gp_plan_connect(gp_plan *plan, gp_gen *input, const gp_schema *schema)
{
    gp_gen *chain = gp_meter_input(plan, input);
    gp_blocks *blocks = NULL;
    plan->schema = schema;
    if (input && !chain) {
        return NULL;
    }
    for (size_t i = 0; i < plan->count; i++) {
        plan->run->shares += plan->steps[i].stage->memory != GP_MEMORY_CONSTANT;
    }
    for (size_t i = 0; i < plan->count; i++) {
        gp_plan_step *step = &plan->steps[i];
        if (!gp_live(step->g) || !bind_first_copy(step)) {
            return failed_chain(chain, step->g, blocks);
        }
        chain = append(step, chain);
        if (step->stage->traits & GP_STAGE_ANNOUNCES) {
            if (gp_next(chain) != GP_ITEM) {
                return chain;
            }
            plan->schema = step->instance->schema;
            blocks = step->instance->blocks;
        }
        size_t count =
            step->instance->blocks && plan->run->threads > 1 ? parallel_run(plan, i + 1) : 0;
        if (count > 0) {
            i += count;
            chain = gp_meter_section(step, i + 1, gp_section(chain, step + 1, count));
        }
        if (!chain) {
            return NULL;
        }
    }
    return chain;
}

bool gp_plan_needs_drain(const gp_plan *plan)
{
    bool needs = false;
    for (size_t i = 0; i < plan->count; i++) {
        needs |= (plan->steps[i].stage->traits & GP_STAGE_DRAINED) != 0;
    }
    return needs;
}

bool gp_plan_drain(gp_gen *g, gp_plan *plan)
{
    for (size_t i = plan->count; i-- > 0;) {
        gp_plan_step *step = &plan->steps[i];
        gp_account *before = gp_ledger_switch(plan->run->ledger, step->account);
        while ((step->stage->traits & GP_STAGE_DRAINED) && gp_pull(g, step->g)) {
        }
        gp_ledger_switch(plan->run->ledger, before);
        if (!gp_live(g)) {
            return false;
        }
    }
    return true;
}

void gp_plan_close(gp_plan *plan)
{
    for (size_t i = plan->count; i-- > 0;) {
        gp_close(plan->steps[i].g);
        gp_unref(plan->steps[i].g);
        plan->steps[i].g = NULL;
    }
}

void gp_plan_free(gp_plan *plan)
{
    gp_plan_close(plan);
    for (gp_instance *instance = plan->instances; instance; instance = instance->next) {
        gp_schema_unref(instance->schema);
    }
    gp_arena_free(&plan->arena);
    *plan = (gp_plan){.run = plan->run};
}
