/* The pipeline's own generator, and what can be asked of it. */
#include "lib/pipeline/frame.h"

static bool plan(gp_gen *g, struct pipeline *f, gp_flow from)
{
    const gp_error *error = gp_run_start(f->run);
    return (!error || gp_raise(g, error)) && gp_plan_make(g, &f->plan, f->first, from, f->reaches);
}

static bool commit(gp_gen *g, struct pipeline *f)
{
    const gp_error *error = f->run->committer == g ? gp_run_commit(f->run) : NULL;
    return !error || gp_raise(g, error);
}

GP_GENERATOR(pipeline, struct pipeline, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, plan(g, f, GP_FLOW_START));
    GP_YIELD_FROM(g, gp_plan_connect(&f->plan, NULL, NULL));
    GP_REQUIRE(g, gp_plan_drain(g, &f->plan) && commit(g, f));
    GP_FINALLY(g);
    gp_plan_close(&f->plan);
    if (f->run->committer == g) {
        gp_run_discard(f->run);
    }
    GP_END(g);
}

const gp_generator *const gp_pipeline_generator = &pipeline_generator;

gp_status gp_run(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (f && pipeline->phase == GP_PHASE_NEW) {
        f->reaches = GP_FLOW_END;
    }
    gp_status status;
    do {
        status = gp_next(pipeline);
    } while (status == GP_ITEM);
    return status;
}

const char *gp_explain(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (!f || pipeline->phase != GP_PHASE_NEW || !gp_live(pipeline)) {
        return NULL;
    }
    gp_flow reaches = f->reaches;
    f->reaches = GP_FLOW_END;
    f->explanation.length = 0;
    bool explained = plan(pipeline, f, gp_input(pipeline) ? GP_FLOW_RECORDS : GP_FLOW_START) &&
                     (gp_plan_explain(&f->plan, &f->explanation) || gp_fail_memory(pipeline));
    gp_plan_free(&f->plan);
    f->reaches = reaches;
    return explained ? f->explanation.data : NULL;
}

void gp_cancel(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (f) {
        gp_alarm_raise(&f->run->cancel);
    }
}

const gp_schema *gp_schema_of(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    return f ? f->plan.schema : NULL;
}

uint64_t gp_skipped(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    return f ? f->run->skipped : 0;
}

const char *gp_version(void)
{
    return PACKAGE_VERSION;
}
