/* The line is a pipeline's text, and the data is its records, as CSV or JSON.
 *
 * Any text is planned, which touches no file. It is run only if it has no options of the whole run
 * and all its stages are listed here, and then from memory to memory. */
#include "lib/base/text.h"
#include "lib/pipeline/options.h"
#include "tests/fuzz/ways.h"

#define MOST_STAGES 6
#define MOST_DATA 400
#define MOST_MULTIPLIED 200

static const char *const harmless_stages[] = {
    "aggregate", "columns", "count", "drop",  "explode", "fill",    "filter", "flatten", "format",
    "freq",      "head",    "map",   "pivot", "rename",  "sample",  "search", "select",  "skip",
    "sort",      "stats",   "tail",  "top",   "uniq",    "unpivot", "window",
};

/* Chance, and the last digits of sums of doubles, may differ from one run to the next. */
static const char *const unsteady_words[] = {"sample", "stats", "stddev", "sum", "mean"};

typedef struct stage_list {
    gp_words stages[MOST_STAGES];
    size_t count;
} stage_list;

static bool is_harmless(gp_words stage)
{
    for (size_t i = 0; stage.count > 0 && i < GP_COUNT(harmless_stages); i++) {
        if (strcmp(stage.items[0], harmless_stages[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool list_harmless_stages(gp_words words, stage_list *list)
{
    size_t start = 0;
    for (size_t end = 0; end <= words.count; end++) {
        if (end < words.count && strcmp(words.items[end], "!") != 0) {
            continue;
        }
        gp_words stage = {words.items + start, end - start};
        if (list->count == MOST_STAGES || !is_harmless(stage)) {
            return false;
        }
        list->stages[list->count++] = stage;
        start = end + 1;
    }
    return true;
}

static bool is_steady(gp_words words)
{
    for (size_t i = 0; i < words.count; i++) {
        for (size_t j = 0; j < GP_COUNT(unsteady_words); j++) {
            if (strcasestr(words.items[i], unsteady_words[j])) {
                return false;
            }
        }
    }
    return true;
}

/* A head follows each stage that multiplies records, so that every run ends soon. */
static outcome run(const stage_list *list, gp_value data, way how)
{
    gp_gen *pipeline = records_of(data, NULL, how);
    for (size_t i = 0; i < list->count; i++) {
        gp_words stage = list->stages[i];
        pipeline = gp_pipe_argv(pipeline, (int)stage.count, stage.items);
        if (strcmp(stage.items[0], "explode") == 0 || strcmp(stage.items[0], "unpivot") == 0) {
            pipeline = gp_head(pipeline, MOST_MULTIPLIED);
        }
    }
    return written(pipeline);
}

static void expect_plan_or_refusal(const char *text)
{
    gp_gen *pipeline = gp_pipeline(text);
    const char *plan = gp_explain(pipeline);
    const gp_error *error = gp_error_of(pipeline);
    expect(!plan != !error, "a plan or an error");
    expect(is_utf8(gp_string(plan ? plan : gp_error_message(error))), "an answer in UTF-8");
    gp_unref(pipeline);
}

void fuzz(const fuzz_input *input)
{
    expect_plan_or_refusal(input->line);

    gp_arena arena = {0};
    gp_words words = {0};
    stage_list list = {0};
    const gp_error *error = gp_split_words(input->line, &arena, &words);
    if (!error && words.count > 0 && input->data.length <= MOST_DATA &&
        list_harmless_stages(words, &list)) {
        outcome simple = run(&list, input->data, simple_way(input));
        outcome other = run(&list, input->data, other_way(input));
        if (is_steady(words)) {
            expect_same_outcome(simple, other);
        }
    }
    gp_error_unref(error);
    gp_arena_free(&arena);
}
