/* A plan, as text. */
#include "lib/pipeline/options.h"
#include "lib/pipeline/plan.h"

#define STAGE_COLUMN 44

static const char *const memory_classes[] = {
    [GP_MEMORY_CONSTANT] = "constant",
    [GP_MEMORY_N_RECORDS] = "N records",
    [GP_MEMORY_PER_KEY] = "per key",
    [GP_MEMORY_SPILLS] = "spills",
};

const char *gp_memory_class_name(gp_memory_class memory)
{
    return memory_classes[memory];
}

static bool append_line(const gp_plan_step *step, const char *threads, gp_buffer *out)
{
    size_t start = out->length;
    bool appended = gp_buffer_printf(out, "%s", step->name);
    for (size_t i = 0; appended && i < step->words.count; i++) {
        appended = gp_buffer_put(out, ' ') && gp_append_word(out, step->words.items[i]);
    }
    int padding = (int)(STAGE_COLUMN - gp_min(out->length - start, STAGE_COLUMN));
    const char *note = step->instance->note;
    bool annotated = step->implied || note;
    return appended && gp_buffer_printf(out, "%*s  %-9s  %-*s%s%s%s\n", padding, "",
                                        memory_classes[step->stage->memory], annotated ? 10 : 0,
                                        threads, step->implied ? "put in" : "",
                                        step->implied && note ? "; " : "", note ? note : "");
}

bool gp_plan_explain(const gp_plan *plan, gp_buffer *out)
{
    bool appended = gp_buffer_printf(out, "%-*s  %-9s  threads\n", STAGE_COLUMN, "stage", "memory");
    bool in_lanes = false;
    for (size_t i = 0; appended && i < plan->count; i++) {
        const gp_plan_step *step = &plan->steps[i];
        bool parses =
            step->stage->takes == GP_FLOW_STREAMS && step->stage->yields == GP_FLOW_RECORDS;
        in_lanes = parses ? plan->run->threads > 1 : in_lanes && gp_step_is_parallel(step);
        const char *threads = in_lanes ? "parallel" : "one";
        if (step->is_first_half) {
            step = &plan->steps[++i];
            in_lanes = false;
        }
        appended = append_line(step, threads, out);
    }
    return appended &&
           gp_buffer_printf(out, "\nat most %zu thread%s and %zuM of memory\n", plan->run->threads,
                            plan->run->threads == 1 ? "" : "s", plan->run->budget.limit / GP_MIB);
}
