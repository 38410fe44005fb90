/* Choosing the steps of a plan. */
#include "lib/pipeline/plan.h"

#include "lib/base/text.h"
#include "lib/pipeline/options.h"

#include <errno.h>

#define MOST_IMPLIED (GP_FLOW_END - GP_FLOW_START)

/* The user's stages come first, so one of theirs can stand in for a built-in one. */
static const gp_stage *stage_at(const gp_run_state *run, size_t index)
{
    const gp_stage *const *own = (const gp_stage *const *)(void *)run->own_stages.data;
    size_t own_count = run->own_stages.length / sizeof(gp_stage *);
    return index < own_count ? own[index] : run->registry(index - own_count);
}

static const gp_stage *stage_named(const gp_run_state *run, const char *name, gp_nearest *nearest)
{
    const gp_stage *stage;
    for (size_t i = 0; (stage = stage_at(run, i)) && strcmp(stage->name, name) != 0; i++) {
        if (nearest) {
            gp_nearest_offer(nearest, gp_string(stage->name));
        }
    }
    return stage;
}

static const gp_stage *find_stage(gp_gen *g, const gp_run_state *run, const char *name)
{
    const gp_stage *stage = stage_named(run, name, NULL);
    if (!stage) {
        gp_nearest nearest = {.wanted = gp_string(name)};
        stage_named(run, name, &nearest);
        bool like_a_file = strchr(name, '.') || strchr(name, '/');
        gp_fail(g, GP_EUSAGE, "no stage \"%s\"%s", name,
                like_a_file ? " (a file is read with: read FILE)" : gp_nearest_hint(&nearest).text);
    }
    return stage;
}

/* NULL if there is none of that name, which planning will report. */
static const gp_stage *stage_asked_for(const gp_run_state *run, const gp_request *request)
{
    if (request->stage || request->words.count == 0) {
        return request->stage;
    }
    return stage_named(run, request->words.items[0], NULL);
}

gp_flow gp_first_takes(const gp_run_state *run, const gp_request *requests)
{
    const gp_stage *stage = requests ? stage_asked_for(run, requests) : NULL;
    return stage ? stage->takes : GP_FLOW_BYTES;
}

size_t gp_shares_asked_for(const gp_run_state *run, const gp_request *requests)
{
    size_t shares = 0;
    for (const gp_request *each = requests; each; each = each->next) {
        const gp_stage *stage = stage_asked_for(run, each);
        shares += stage && stage->memory != GP_MEMORY_CONSTANT;
    }
    return shares;
}

static const char *describe(gp_flow flow)
{
    switch (flow) {
    case GP_FLOW_FILES:
        return "files";
    case GP_FLOW_STREAMS:
        return "text to parse";
    case GP_FLOW_RECORDS:
        return "records";
    case GP_FLOW_TEXT:
        return "formatted text";
    case GP_FLOW_BYTES:
        return "bytes to write";
    default:
        return "nothing";
    }
}

static const void *fill_frame(gp_gen *g, gp_plan *plan, const gp_request *request)
{
    const gp_stage *stage = request->stage;
    size_t size = stage->generator->frame_size;
    gp_option_parser parser = {
        .table = stage->options,
        .target = gp_arena_zeros(&plan->arena, 1, size),
        .arena = &plan->arena,
        .stage = stage->name,
    };
    if (!parser.target) {
        gp_fail_memory(g);
        return NULL;
    }
    const void *start = request->frame ? request->frame : stage->defaults;
    if (start) {
        memcpy(parser.target, start, size);
    }
    const gp_error *error = gp_parse_options(&parser, request->words);
    return !error || gp_raise(g, error) ? parser.target : NULL;
}

static bool add_steps(gp_gen *g, gp_plan *plan, const gp_request *request, bool implied)
{
    gp_plan_step step = {
        .plan = plan,
        .stage = request->stage,
        .name = request->stage->name,
        .words = request->words,
        .frame = fill_frame(g, plan, request),
        .implied = implied,
    };
    if (step.stage->memory != GP_MEMORY_CONSTANT) {
        gp_run_spare_memory(plan->run);
    }
    if (step.stage->per_block) {
        gp_plan_step *half = &plan->steps[plan->count++];
        *half = step;
        half->stage = step.stage->per_block;
        half->is_first_half = true;
    }
    plan->steps[plan->count++] = step;
    return step.frame != NULL;
}

static const gp_stage *implied_stage(const gp_run_state *run, gp_flow takes)
{
    const gp_stage *stage;
    for (size_t i = 0; (stage = run->registry(i)); i++) {
        if ((stage->traits & GP_STAGE_IMPLIED) && stage->takes == takes) {
            break;
        }
    }
    return stage;
}

static bool bridge(gp_gen *g, gp_plan *plan, gp_flow *flow, gp_flow wanted)
{
    while (*flow < wanted) {
        const gp_stage *stage = implied_stage(plan->run, *flow);
        if (!stage) {
            return gp_fail(g, GP_EUSAGE, "no stage takes %s", describe(*flow));
        }
        if (!add_steps(g, plan, &(gp_request){.stage = stage}, true)) {
            return false;
        }
        *flow = stage->yields;
    }
    return true;
}

static bool add_request(gp_gen *g, gp_plan *plan, gp_request request, gp_flow *flow)
{
    if (!request.stage) {
        if (request.words.count == 0) {
            return gp_fail(g, GP_EUSAGE, "a stage is missing beside a !");
        }
        request.stage = find_stage(g, plan->run, request.words.items[0]);
        request.words = (gp_words){request.words.items + 1, request.words.count - 1};
    }
    const gp_stage *stage = request.stage;
    if (!stage) {
        return false;
    }
    if (stage->takes < *flow) {
        return gp_fail(g, GP_EUSAGE, "%s takes %s, so it cannot follow %s, which yields %s",
                       stage->name, describe(stage->takes),
                       plan->count > 0 ? plan->steps[plan->count - 1].name : "its input",
                       describe(*flow));
    }
    if (!bridge(g, plan, flow, stage->takes)) {
        return false;
    }
    *flow = stage->yields;
    return add_steps(g, plan, &request, false);
}

/* From the sink back, so that each stage knows where its output is going. Of several
 * mistakes the first is told, but one that follows from a lack of memory would be none. */
static bool set_up_steps(gp_gen *g, gp_plan *plan)
{
    const gp_error *first_error = NULL;
    for (size_t i = plan->count; i-- > 0 && gp_error_code(first_error) != ENOMEM;) {
        gp_plan_step *step = &plan->steps[i];
        step->g = gp_plan_adopt(step, gp_new(step->stage->generator, step->frame), NULL);
        step->instance = step->g ? gp_instance_of(step->g) : NULL;
        if (!step->g || (step->stage->setup && !step->stage->setup(step->g, step->g->frame))) {
            gp_error_unref(first_error);
            first_error = gp_error_ref(gp_error_of(step->g));
        }
    }
    return !first_error || gp_raise(g, first_error);
}

bool gp_plan_make(gp_gen *g, gp_plan *plan, const gp_request *requests, gp_flow from, gp_flow to)
{
    size_t count = 0;
    for (const gp_request *request = requests; request; request = request->next) {
        count++;
    }
    if (count > GP_MAX_STAGES) {
        return gp_fail(g, GP_EUSAGE, "a pipeline has at most %d stages", GP_MAX_STAGES);
    }
    plan->steps = gp_arena_zeros(&plan->arena, 2 * (count + MOST_IMPLIED), sizeof *plan->steps);
    if (!plan->steps) {
        return gp_fail_memory(g);
    }
    gp_flow flow = from;
    for (const gp_request *request = requests; request; request = request->next) {
        if (!add_request(g, plan, *request, &flow)) {
            return false;
        }
    }
    return bridge(g, plan, &flow, to) && set_up_steps(g, plan);
}
