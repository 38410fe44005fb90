#include "lib/pipeline/errand.h"

static void pull(void *context)
{
    gp_errand *errand = context;
    errand->item = gp_next_item(errand->source);
}

void gp_send_errand(gp_gen *g, gp_errand *errand, gp_gen *source)
{
    gp_unref(errand->source);
    errand->source = source;
    errand->pool = &gp_run_of(g)->pool;
    errand->job.run = pull;
    errand->job.context = errand;
    errand->job.kind = errand->is_short ? GP_JOB_SHORT : GP_JOB_LONG;
    gp_pool_submit(errand->pool, &errand->job);
}

bool gp_await_errand(gp_gen *g, gp_errand *errand)
{
    if (!errand->pool) {
        errand->item = gp_invalid();
        return true;
    }
    gp_pool_wait(errand->pool, &errand->job);
    return errand->item.kind != GP_INVALID || gp_ended(errand->source) ||
           gp_raise_from(g, errand->source);
}

void gp_drop_errand(gp_errand *errand)
{
    if (errand->pool) {
        gp_pool_wait(errand->pool, &errand->job);
    }
    gp_unref(errand->source);
    errand->source = NULL;
    errand->pool = NULL;
}
