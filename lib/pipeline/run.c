#include "lib/pipeline/run.h"

#include "lib/pipeline/outputs.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* What the budget must have for each thread that starts. */
#define MEMORY_A_THREAD (8 * GP_MIB)

/* What is kept from the stages for each thread's blocks and their output. */
#define BUFFERS_A_THREAD (6 * GP_MIB)

#define LEAST_ALLOWANCE (512 * GP_KIB)

gp_run_state *gp_run_new(gp_registry *registry)
{
    gp_run_state *run = calloc(1, sizeof *run);
    if (run) {
        run->references = 1;
        run->registry = registry;
        run->settings = GP_DEFAULT_SETTINGS;
        gp_pool_init(&run->pool);
    }
    return run;
}

void gp_run_unref(gp_run_state *run)
{
    if (!run || --run->references > 0) {
        return;
    }
    gp_run_discard(run);
    gp_pool_destroy(&run->pool);
    gp_ledger_free(run->ledger);
    gp_alarm_free(&run->cancel);
    gp_buffer_free(&run->own_stages);
    gp_buffer_free(&run->to_drain);
    gp_sightings_free(&run->sightings);
    gp_cut_files_free(&run->cut_files);
    gp_arena_free(&run->arena);
    tdestroy(run->kept_names, free);
    free(run);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *gp_run_keep_name(gp_run_state *run, const char *name)
{
    char *const *kept = tfind(name, &run->kept_names, compare_names);
    if (kept) {
        return *kept;
    }
    char *copy = strdup(name);
    if (copy && !tsearch(copy, &run->kept_names, compare_names)) {
        free(copy);
        return NULL;
    }
    return copy;
}

const gp_error *gp_run_start(gp_run_state *run)
{
    if (run->started) {
        return NULL;
    }
    const gp_settings *settings = &run->settings;
    size_t wanted = settings->threads > 0 ? (size_t)settings->threads : gp_usable_cpus();
    run->started = true;
    run->budget.limit = (size_t)settings->memory;
    run->threads = gp_min(gp_min(wanted, GP_MAX_THREADS), run->budget.limit / MEMORY_A_THREAD);
    run->pool.most_workers = run->threads - 1;
    run->skips = gp_skips_bad_records(settings);
    if (getentropy(run->hash_secret, sizeof run->hash_secret) != 0) {
        return gp_error_system(errno, NULL, "get random bytes");
    }
    return gp_check_settings(settings);
}

void gp_run_spare_memory(gp_run_state *run)
{
    size_t most = gp_max(run->budget.limit / 3 / BUFFERS_A_THREAD, 3);
    if (run->threads > most && !gp_pool_has_workers(&run->pool)) {
        run->threads = most;
        run->pool.most_workers = most - 1;
    }
}

void gp_run_share_budget(gp_run_state *run)
{
    if (run->allowance == 0 && run->shares > 0) {
        size_t others =
            atomic_load(&run->budget.used) + run->promised + run->threads * BUFFERS_A_THREAD;
        size_t left = run->budget.limit - gp_min(others, run->budget.limit);
        run->allowance = gp_max(left / run->shares, LEAST_ALLOWANCE);
    }
}

size_t gp_allowance(gp_gen *g)
{
    gp_run_state *run = gp_run_of(g);
    gp_run_share_budget(run);
    return run->allowance;
}

bool gp_check_allowance(gp_gen *g, size_t held, const char *what)
{
    return held <= gp_allowance(g) ||
           gp_fail(g, ENOMEM, "%s need more memory than --memory %zuM allows", what,
                   gp_run_of(g)->budget.limit / GP_MIB);
}

const gp_error *gp_run_cancellation(gp_run_state *run)
{
    return gp_alarm_is_raised(&run->cancel) ? gp_error_new(ECANCELED, (gp_place){0}, "cancelled")
                                            : NULL;
}

bool gp_check_run(gp_gen *g, gp_run_state *run)
{
    const gp_error *error = gp_run_cancellation(run);
    return !error || gp_raise(g, error);
}
