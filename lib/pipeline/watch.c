/* What the user may ask about a run's progress and its costs. */
#include "lib/pipeline/frame.h"

void gp_watch_progress(gp_gen *pipeline, gp_write_hook *hook, void *context)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (f && pipeline->phase == GP_PHASE_NEW) {
        f->run->watch.is_on = true;
        f->run->watch.hook = hook;
        f->run->watch.context = context;
    }
}

gp_progress gp_progress_of(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (!f) {
        return (gp_progress){0};
    }
    gp_watch *watch = &f->run->watch;
    gp_progress progress = {.done = watch->done, .is_typed = watch->has_typed_input};
    if (!watch->has_unsized_input && watch->total > 0) {
        progress.total = gp_max(watch->total, progress.done); /* a file may grow */
    }
    return progress;
}

void gp_watch_costs(gp_gen *pipeline)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (f && pipeline->phase == GP_PHASE_NEW && !f->run->started && !f->run->ledger) {
        f->run->ledger = gp_ledger_new();
        f->run->pool.ledger = f->run->ledger;
        if (!f->run->ledger) {
            gp_fail_memory(pipeline);
        }
    }
}

static bool is_before_a_stop(const gp_ledger *ledger, size_t index)
{
    const gp_account *later;
    while ((later = gp_ledger_account(ledger, ++index)) && !later->stopped_early) {
    }
    return later != NULL;
}

bool gp_cost_of(gp_gen *pipeline, size_t index, gp_cost *cost)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    const gp_account *account = f ? gp_ledger_account(f->run->ledger, index) : NULL;
    if (account) {
        *cost = (gp_cost){
            .stage = account->stage,
            .records_in = account->takes_records ? (int64_t)account->records_in : -1,
            .records_out = account->yields_records ? (int64_t)account->records_out : -1,
            .seconds = (double)account->nanoseconds / 1e9,
            .spilled = account->spilled,
            .worked_ahead = account->is_in_lanes && is_before_a_stop(f->run->ledger, index),
        };
    }
    return account != NULL;
}
