/* window: each record with figures of the records so far, by key. */
#include "lib/pipeline/plan.h"
#include "lib/record/overlay.h"
#include "lib/spill/lookup.h"
#include "stages/groups/measures.h"
#include "stages/registry.h"

#include <errno.h>

struct window {
    gp_words texts;
    gp_words words;
    gp_measures measures;
    gp_columns by;
    gp_lookup lookup;
    gp_table states;
    gp_buffer kept_texts;
    gp_value *results;
    gp_spelling *rooms;
    gp_overlay overlay;
    gp_buffer trial; /* a copy of one state */
    gp_buffer trial_texts;
};

/* NULL after failing g. */
static char *states_of(gp_gen *g, struct window *f)
{
    const gp_value key = f->lookup.key;
    size_t place = f->by.count == 0 && f->states.count > 0 ? 0 : gp_look_up(&f->lookup);
    if (place == GP_NOT_FOUND) {
        if (gp_table_memory_with(&f->states, key.length) + f->kept_texts.capacity >
            gp_allowance(g)) {
            gp_fail(g, ENOMEM, "%zu keys need more memory than --memory allows",
                    f->states.count + 1);
            return NULL;
        }
        place = gp_table_add(&f->states, key, f->lookup.hash);
    }
    return place != GP_NOT_FOUND || gp_fail_memory(g) ? gp_table_value(&f->states, place) : NULL;
}

GP_HOT_INLINE bool take_sample(const gp_measure *measure, void *state, gp_buffer *texts)
{
    const gp_accumulator *accumulator = measure->accumulator;
    if (accumulator->follow) {
        return accumulator->follow(state, (size_t)measure->parameter, &measure->sample, texts);
    }
    return measure->sample.cell.kind == GP_NULL || accumulator->add(state, &measure->sample, texts);
}

/* Merging into a new state copies the texts too. NULL if memory ran out. */
static void *copy_for_trial(struct window *f, const gp_accumulator *accumulator, const void *state)
{
    gp_buffer_clear(&f->trial_texts);
    if (!gp_buffer_reserve(&f->trial, accumulator->state_size)) {
        return NULL;
    }
    void *copy = memset(f->trial.data, 0, accumulator->state_size);
    return accumulator->merge(copy, &f->trial_texts, state, &f->kept_texts) ? copy : NULL;
}

/* Taking a sample may change the kept texts, so a result's text is copied. */
GP_HOT_INLINE bool set_result(gp_gen *g, struct window *f, size_t index, gp_value result)
{
    if (GP_UNLIKELY(result.kind == GP_INVALID)) {
        return gp_fail(g, GP_EDATA, "%s %s", gp_excerpt_of(f->measures.items[index].source).text,
                       result.text);
    }
    f->results[index] = gp_has_text(result) ? gp_kept(&f->measures.for_records, result) : result;
    return f->results[index].kind != GP_INVALID;
}

/* Finds a measure's result for this record. A trial leaves the state as it was. */
static bool advance(gp_gen *g, struct window *f, size_t index, char *states, bool is_trial)
{
    const gp_measure *measure = &f->measures.items[index];
    const gp_accumulator *accumulator = measure->accumulator;
    gp_spelling *room = &f->rooms[index];
    gp_buffer *texts = &f->kept_texts;
    void *state = states + measure->offset;
    if (accumulator->foresee) {
        return set_result(g, f, index,
                          accumulator->foresee(state, &measure->sample, texts, room)) &&
               (is_trial || take_sample(measure, state, texts) || gp_fail_memory(g));
    }
    if (is_trial) {
        state = copy_for_trial(f, accumulator, state);
        texts = &f->trial_texts;
    }
    return ((state && take_sample(measure, state, texts)) || gp_fail_memory(g)) &&
           set_result(g, f, index, accumulator->finish(state, texts, room));
}

static bool evaluate(gp_gen *g, struct window *f, const gp_record *record)
{
    return gp_program_next(&f->measures.for_groups, record) &&
           (gp_overlay_fits(&f->overlay, record) ||
            gp_lay_out_results(g, &f->measures, &f->overlay, record->schema,
                               record->schema->width)) &&
           gp_evaluate_results(&f->measures, &f->overlay, record);
}

/* False if the record was rejected, or g has failed. One that may yet be skipped counts in the
 * figures only once its results are known to be good. */
static bool compute(gp_gen *g, struct window *f, const gp_record *record)
{
    const gp_measures *measures = &f->measures;
    const bool is_trial = gp_run_of(g)->skips;
    if (!gp_take_samples(&f->measures, record)) {
        gp_reject_problem(&f->measures.for_records);
        return false;
    }
    char *states = states_of(g, f);
    bool good = states != NULL;
    for (size_t i = 0; good && i < measures->count; i++) {
        good = advance(g, f, i, states, is_trial);
    }
    good = good && evaluate(g, f, record);
    for (size_t i = 0; good && is_trial && i < measures->count; i++) {
        const gp_measure *measure = &measures->items[i];
        good = take_sample(measure, states + measure->offset, &f->kept_texts) || gp_fail_memory(g);
    }
    return good;
}

static bool start(gp_gen *g, struct window *f)
{
    f->lookup = (gp_lookup){
        .table = &f->states,
        .columns = &f->by,
        .reads_ahead = gp_may_read_ahead(g),
        .key = gp_bytes("", 0),
    };
    return f->by.count == 0 || gp_pull_from(g, gp_with_keys(g, gp_ref(gp_input(g)), &f->lookup));
}

GP_GENERATOR(window, struct window, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, item, gp_input(g)) {
        if (compute(g, f, item.record)) {
            GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
        } else {
            GP_REQUIRE(g, gp_live(g));
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct window *f = frame;
    bool ready = gp_keep_measures(g, &f->measures) && gp_keep_overlay(g, &f->overlay);
    f->measures.for_groups.own_functions = &gp_window_functions;
    for (size_t i = 0; ready && i < f->texts.count; i++) {
        ready = gp_compile_assignments(&f->measures.for_groups, f->texts.items[i]);
    }
    return ready;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct window *f = frame;
    f->results = gp_alloc(g, f->measures.count, sizeof *f->results);
    f->rooms = gp_alloc(g, f->measures.count, sizeof *f->rooms);
    f->measures.results = f->results;
    return f->results && f->rooms && gp_keep_key_columns(g, &f->by, f->words, schema) &&
           gp_keep_buffer(g, &f->kept_texts) && gp_keep_buffer(g, &f->trial) &&
           gp_keep_buffer(g, &f->trial_texts) &&
           gp_keep_table(g, &f->states, f->measures.state_size) &&
           gp_bind_program(&f->measures.for_records, schema) &&
           gp_bind_program(&f->measures.for_groups, schema) &&
           gp_lay_out_results(g, &f->measures, &f->overlay, schema, schema->width) &&
           (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

static const gp_option option_table[] = {
    {
        .name = "'NAME = FN(...), ...'",
        .help = "Running count, sum, min, max and mean; lag(x[, n]); moving_mean(x, n).",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct window, texts),
    },
    {
        .name = "--by",
        .value = "COLS",
        .help = "Keeps separate figures for each of these keys.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct window, words),
    },
    {0},
};

const gp_stage gp_window_stage = {
    .size = sizeof(gp_stage),
    .name = "window",
    .summary = "Adds running figures to each record.",
    .example =
        "read orders.csv ! window 'so_far = sum(qty), change = price - lag(price)' --by product",
    .memory = GP_MEMORY_PER_KEY,
    .generator = &window_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_window(gp_gen *input, const char *assignments, const char *options)
{
    return gp_add_stage(input, &gp_window_stage, NULL, options, assignments);
}
