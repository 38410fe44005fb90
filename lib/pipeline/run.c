#include "lib/pipeline/run.h"

#include "lib/base/text.h"
#include "lib/genpipe/pipeline.h"
#include "lib/pipeline/options.h"
#include "lib/pipeline/reject_file.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* What the budget must have for each thread that starts. */
#define MEMORY_A_THREAD (8 * GP_MIB)

/* What is kept from the stages for each thread's blocks and their output. */
#define BUFFERS_A_THREAD (6 * GP_MIB)

#define LEAST_ALLOWANCE (512 * GP_KIB)

static const char *error_policy(size_t index)
{
    static const char *const policies[] = {"fail", "skip", NULL};
    return policies[index];
}

static const gp_option options[] = {
    {
        .name = "--threads",
        .value = "N",
        .help = "How many threads may work; by default, one for each usable CPU.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(gp_settings, threads),
        .least = 1,
        .most = GP_MAX_THREADS,
    },
    {
        .name = "--memory",
        .value = "SIZE",
        .help = "The budget of the whole pipeline; 256M by default.",
        .type = GP_OPTION_SIZE,
        .offset = offsetof(gp_settings, memory),
        .least = 16 * GP_MIB,
        .most = INT64_MAX,
    },
    {
        .name = "--on-error",
        .value = "fail|skip",
        .help = "What a bad record does; by default it fails the run.",
        .offset = offsetof(gp_settings, on_error),
        .choice = error_policy,
    },
    {
        .name = "--rejects",
        .value = "FILE",
        .help = "Skips bad records, and writes each to FILE as JSON Lines.",
        .offset = offsetof(gp_settings, rejects),
    },
    {
        .name = "--arg",
        .value = "NAME=VALUE",
        .help = "Sets $NAME in expressions. It is data, never code.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(gp_settings, arguments),
    },
    {0},
};

const gp_option *gp_pipeline_options(void)
{
    return options;
}

gp_run_state *gp_run_new(gp_registry *registry)
{
    gp_run_state *run = calloc(1, sizeof *run);
    if (run) {
        run->references = 1;
        run->registry = registry;
        run->settings = (gp_settings){.memory = 256 * GP_MIB};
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

const gp_error *gp_run_configure(gp_run_state *run, gp_words *words)
{
    gp_option_parser parser = {.table = options, .target = &run->settings, .arena = &run->arena};
    return gp_parse_leading_options(&parser, words);
}

static const gp_error *check_arguments(gp_words arguments)
{
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        if (argument[0] == '=' || !strchr(argument, '=')) {
            return gp_error_new(GP_EUSAGE, (gp_place){0}, "--arg must be NAME=VALUE, not \"%s\"",
                                argument);
        }
        if (gp_utf8_prefix(argument, strlen(argument)) < strlen(argument)) {
            return gp_error_new(GP_EUSAGE, (gp_place){0}, "--arg %s is not UTF-8", argument);
        }
    }
    return NULL;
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
    run->skips =
        settings->on_error ? strcmp(settings->on_error, "skip") == 0 : settings->rejects != NULL;
    if (settings->rejects && !run->skips) {
        return gp_error_new(GP_EUSAGE, (gp_place){0},
                            "--rejects skips bad records, so it cannot go with --on-error fail");
    }
    if (getentropy(run->hash_secret, sizeof run->hash_secret) != 0) {
        return gp_error_system(errno, NULL, "get random bytes");
    }
    return check_arguments(settings->arguments);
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

static const gp_error *cancellation(gp_run_state *run)
{
    return gp_alarm_is_raised(&run->cancel) ? gp_error_new(ECANCELED, (gp_place){0}, "cancelled")
                                            : NULL;
}

bool gp_check_run(gp_gen *g, gp_run_state *run)
{
    const gp_error *error = cancellation(run);
    return !error || gp_raise(g, error);
}

const gp_error *gp_run_commit(gp_run_state *run)
{
    if (run->records_read > 0 && run->skipped_of_input >= run->records_read + run->extra_records) {
        return gp_error_new(GP_EDATA, (gp_place){0},
                            "no record was good: all %" PRIu64 " were bad (to see why, run it "
                            "without skipping)",
                            run->skipped_of_input);
    }
    const gp_error *error = run->rejects ? gp_finish_rejects(run->rejects) : NULL;
    for (gp_output *output = run->outputs; output && !error; output = output->next) {
        error = output->complete ? gp_output_close(output) : NULL;
    }
    error = error ? error : cancellation(run);
    for (gp_output *output = run->outputs; output && !error; output = output->next) {
        error = output->complete ? gp_output_commit(output) : NULL;
    }
    if (!error && run->memory_output.data) {
        *run->memory_data = run->memory_output.data;
        *run->memory_size = run->memory_output.length - 1;
        run->memory_output = (gp_buffer){0};
    }
    return error;
}

void gp_run_hand_over(gp_run_state *run, gp_buffer *bytes, char **data, size_t *size)
{
    gp_buffer_free(&run->memory_output);
    run->memory_output = *bytes;
    run->memory_data = data;
    run->memory_size = size;
    *bytes = (gp_buffer){0};
}

static void leave(void *output)
{
    (void)output;
}

void gp_run_discard(gp_run_state *run)
{
    gp_release_rejects(run);
    gp_buffer_free(&run->memory_output);
    tdestroy(run->targets, leave);
    run->targets = NULL;
    for (gp_output *output = run->outputs; output; output = output->next) {
        gp_output_discard(output);
    }
    gp_remove_shelf(&run->shelf);
    gp_remove_empty_folders(&run->made_folders);
}

static int compare_targets(const void *a, const void *b)
{
    return gp_compare_targets(a, b);
}

/* There may be very many outputs with targets, so those are compared with each other by the tree.
 */
static const gp_error *refuse_shared_file(gp_run_state *run, gp_output *output)
{
    bool shared = false;
    if (output->target) {
        gp_output *const *found = tsearch(output, &run->targets, compare_targets);
        if (!found) {
            return gp_error_no_memory();
        }
        shared = *found != output;
    }
    for (const gp_output *other = run->outputs; other && !(output->target && other->target);
         other = other->next) {
        shared |= gp_same_target(output, other);
    }
    return shared ? gp_error_new(GP_EUSAGE, (gp_place){.file = output->name},
                                 "two outputs go to this file")
                  : NULL;
}

static const gp_error *add_output(gp_run_state *run, const char *path, const int *descriptor,
                                  gp_output **added)
{
    gp_output *output = gp_arena_take(&run->arena, sizeof *output);
    if (!output) {
        return gp_error_no_memory();
    }
    const gp_error *error = NULL;
    if (descriptor) {
        gp_output_adopt(output, *descriptor, path, &run->cancel);
    } else {
        error = gp_output_open(output, path, &run->cancel);
    }
    output->watch = &run->watch;
    error = error ? error : refuse_shared_file(run, output);
    gp_output **link = &run->outputs;
    while (*link && !(*link)->target) {
        link = &(*link)->next;
    }
    output->next = *link;
    *link = output;
    *added = error ? NULL : output;
    return error;
}

const gp_error *gp_run_add_output(gp_run_state *run, const char *path, gp_output **added)
{
    return add_output(run, path, NULL, added);
}

static gp_output *new_output(gp_gen *g, const char *path, const int *descriptor)
{
    gp_output *output = NULL;
    const gp_error *error = add_output(gp_run_of(g), path, descriptor, &output);
    return !error || gp_raise(g, error) ? output : NULL;
}

gp_output *gp_run_open_output(gp_gen *g, const char *path)
{
    return new_output(g, path, NULL);
}

gp_output *gp_run_adopt_output(gp_gen *g, int descriptor, const char *name)
{
    return new_output(g, name, &descriptor);
}

gp_output *gp_run_open_output_in_folders(gp_gen *g, const char *path)
{
    gp_run_state *run = gp_run_of(g);
    const char *copy = gp_arena_copy(&run->arena, path, strlen(path));
    const gp_error *error = copy ? gp_make_folders(&run->made_folders, copy) : gp_error_no_memory();
    gp_output *output = NULL;
    error = error ? error : add_output(run, copy, NULL, &output);
    error = error ? error : gp_output_shelve(output, &run->shelf);
    return !error || gp_raise(g, error) ? output : NULL;
}
