/* window: each record with figures of the records so far, by key. */
#include "lib/record/keys.h"
#include "lib/record/overlay.h"
#include "lib/spill/table.h"
#include "stages/groups/measures.h"
#include "stages/groups/trailing.h"
#include "stages/registry.h"

#include <errno.h>

struct window {
    gp_words texts;
    gp_words words;
    gp_measures measures;
    gp_columns by;
    gp_buffer key;
    gp_table states;
    gp_buffer kept_texts;
    gp_value *results;
    gp_spelling *rooms;
    gp_overlay overlay;
};

/* NULL after failing g. */
static char *states_of(gp_gen *g, struct window *f, const gp_record *record)
{
    f->key.length = 0;
    if (!gp_fit_columns(g, &f->by, record) ||
        !((gp_buffer_reserve(&f->key, 0) && gp_append_key(&f->key, &f->by, record)) ||
          gp_fail_memory(g))) {
        return NULL;
    }
    gp_value key = gp_bytes(f->key.data, f->key.length);
    uint64_t hash = gp_hash(g, key);
    size_t place = gp_table_find(&f->states, key, hash);
    if (place == GP_NOT_FOUND) {
        if (gp_table_memory_with(&f->states, key.length) + f->kept_texts.capacity >
            gp_allowance(g)) {
            gp_fail(g, ENOMEM, "%zu keys need more memory than --memory allows",
                    f->states.count + 1);
            return NULL;
        }
        place = gp_table_add(&f->states, key, hash);
    }
    return place != GP_NOT_FOUND || gp_fail_memory(g) ? gp_table_value(&f->states, place) : NULL;
}

/* A later measure may move the kept texts, so a result's text is copied. */
static bool advance_measure(gp_gen *g, struct window *f, size_t index, char *states)
{
    const gp_measure *measure = &f->measures.items[index];
    const gp_accumulator *accumulator = measure->accumulator;
    void *state = states + measure->offset;
    gp_value result = gp_invalid();
    if (accumulator->trails) {
        result = gp_follow_trail(state, (size_t)measure->parameter,
                                 accumulator == &gp_moving_mean_accumulator, measure->sample,
                                 &f->kept_texts);
    } else if (measure->sample.cell.kind == GP_NULL ||
               accumulator->add(state, &measure->sample, &f->kept_texts)) {
        result = accumulator->finish(state, &f->kept_texts, &f->rooms[index]);
    }
    if (result.kind == GP_INVALID) {
        return result.text
                   ? gp_fail(g, GP_EDATA, "%s %s", gp_excerpt_of(measure->source).text, result.text)
                   : gp_fail_memory(g);
    }
    f->results[index] = gp_kept(&f->measures.for_records, result);
    return gp_live(g);
}

/* False if the record was rejected, or g has failed. */
static bool compute(gp_gen *g, struct window *f, const gp_record *record)
{
    if (!gp_take_samples(&f->measures, record)) {
        gp_reject_problem(&f->measures.for_records);
        return false;
    }
    char *states = states_of(g, f, record);
    for (size_t i = 0; states && i < f->measures.count; i++) {
        states = advance_measure(g, f, i, states) ? states : NULL;
    }
    return states && gp_program_next(&f->measures.for_groups, record) &&
           (gp_overlay_fits(&f->overlay, record) ||
            gp_lay_out_results(g, &f->measures, &f->overlay, record->schema,
                               record->schema->width)) &&
           gp_evaluate_results(&f->measures, &f->overlay, record);
}

GP_GENERATOR(window, struct window, g, f)
{
    GP_BEGIN(g);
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
           gp_keep_buffer(g, &f->key) && gp_keep_buffer(g, &f->kept_texts) &&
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
