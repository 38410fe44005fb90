/* The pipeline's own generator, and what can be asked of it. */
#include "lib/pipeline/frame.h"
#include "lib/pipeline/input.h"
#include "lib/pipeline/meter.h"
#include "lib/pipeline/outputs.h"
#include "lib/pipeline/reject.h"
#include "lib/pipeline/reject_file.h"

static bool plan(gp_gen *g, struct pipeline *f, gp_flow from)
{
    const gp_error *error = gp_run_start(f->run);
    return (!error || gp_raise(g, error)) && gp_plan_make(g, &f->plan, f->first, from, f->reaches);
}

/* A user's generator may drop this pipeline early, so the committer keeps it until it has drained
 * the steps that need that. */
static bool enlist_for_draining(gp_gen *g, struct pipeline *f)
{
    gp_run_state *run = f->run;
    if (!run->committer || run->committer == g || !gp_plan_needs_drain(&f->plan)) {
        return true;
    }
    return gp_buffer_append(&run->to_drain, &g, sizeof(gp_gen *)) ? gp_ref(g) != NULL
                                                                  : gp_fail_memory(g);
}

/* The caller gets the reference. The last to have started comes first. */
static gp_gen *next_to_drain(gp_run_state *run)
{
    gp_gen *pipeline = NULL;
    if (run->to_drain.length > 0) {
        run->to_drain.length -= sizeof(gp_gen *);
        memcpy(&pipeline, gp_buffer_end(&run->to_drain), sizeof(gp_gen *));
    }
    return pipeline;
}

/* Failure makes a failed chain, or fails g. */
static gp_gen *make_chain(gp_gen *g, struct pipeline *f)
{
    gp_gen *input = gp_input(g);
    gp_flow flow =
        input ? gp_flow_of_input(f->first_item, gp_first_takes(f->run, f->first)) : GP_FLOW_START;
    if (!plan(g, f, flow) || !gp_open_accounts(g, &f->plan) || !enlist_for_draining(g, f) ||
        !gp_open_rejects(g, f->run)) {
        return NULL;
    }
    if (input) {
        f->input_schema = gp_schema_of_input(input, f->first_item);
        /* The chain gets the only reference, so that a stage which stops early closes it. */
        g->head.input = NULL;
        input = f->first_item.kind == GP_INVALID ? input : gp_prepend(f->first_item, input);
        input = gp_adapt_input(input, flow, f->input_schema, f->run);
        if (!input || !f->input_schema) {
            gp_unref(input);
            return NULL;
        }
    }
    gp_gen *chain = gp_plan_connect(&f->plan, input, f->input_schema);
    gp_run_share_budget(f->run);
    return chain;
}

static bool commit(gp_gen *g, gp_run_state *run)
{
    for (gp_gen *earlier; gp_live(g) && (earlier = next_to_drain(run)); gp_unref(earlier)) {
        if (!gp_is_finished(earlier)) {
            gp_plan_drain(g, &gp_as_pipeline(earlier)->plan);
        }
    }
    const gp_error *error = gp_live(g) ? gp_run_commit(run) : NULL;
    return error ? gp_raise(g, error) : gp_live(g);
}

static void end_run(gp_run_state *run)
{
    for (gp_gen *earlier; (earlier = next_to_drain(run));) {
        gp_unref(earlier);
    }
    gp_run_discard(run);
    run->committer = NULL;
}

GP_GENERATOR(pipeline, struct pipeline, g, f)
{
    GP_BEGIN(g);
    f->first_item = gp_invalid();
    if (gp_input(g)) {
        /* A pipeline upstream shares out the budget before this one has a plan. */
        f->run->shares += gp_shares_asked_for(f->run, f->first);
        GP_EACH(g, item, gp_input(g)) {
            f->first_item = item;
            break;
        }
        f->run->shares -= gp_shares_asked_for(f->run, f->first);
    }
    GP_YIELD_FROM(g, make_chain(g, f));
    GP_REQUIRE(g, gp_plan_drain(g, &f->plan));
    gp_count_extra_records(&f->plan);
    GP_REQUIRE(g, f->run->committer != g || commit(g, f->run));
    GP_FINALLY(g);
    gp_plan_close(&f->plan);
    if (g->error && f->run->cut_files.first) {
        gp_raise(g, gp_locate_error(&f->run->cut_files, gp_take_error(g)));
    }
    if (f->run->committer == g) {
        end_run(f->run);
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

const gp_record *gp_next_record(gp_gen *g)
{
    gp_value item = gp_next_item(g);
    if (GP_LIKELY(item.kind == GP_RECORD)) {
        return item.record;
    }
    if (item.kind != GP_INVALID) {
        gp_refuse_item(g, "something other than a record");
    }
    return NULL;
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

const char *gp_warning(gp_gen *pipeline, size_t index)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    return f ? gp_sightings_warning(&f->run->sightings, index) : NULL;
}

const char *gp_version(void)
{
    return PACKAGE_VERSION;
}
