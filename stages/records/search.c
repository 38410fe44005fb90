/* search: the records in which a cell matches a regex. */
#include "lib/expr/regex.h"
#include "lib/json/json.h"
#include "stages/registry.h"

#define SHORTEST_CLUE 2 /* bytes: a single one is in most rows */

struct search {
    const char *pattern;
    gp_words words;
    bool ignore_case;
    bool invert;
    gp_columns columns;
    gp_regex *regex;
    gp_value start;     /* of every match */
    gp_regex *clue;     /* finds that, or is NULL */
    gp_arena unescaped; /* one nested string at a time */
};

/* These two return what gp_regex_find does, and -1 also if they have failed g. */
static int find_in_scalar(struct search *f, gp_value value)
{
    gp_spelling room;
    return gp_regex_find(f->regex, gp_has_text(value) ? value : gp_value_text(value, &room), 0);
}

static int find_in_nested(gp_gen *g, struct search *f, gp_value json)
{
    int found = 0;
    for (gp_json_cursor leaf = gp_json_enter(json); found == 0 && gp_json_next_leaf(&leaf);) {
        gp_arena_reset(&f->unescaped);
        gp_value value = gp_json_decode_in(&f->unescaped, leaf.token);
        if (value.kind == GP_INVALID) {
            gp_fail_memory(g);
            return -1;
        }
        found = find_in_scalar(f, value);
    }
    return found;
}

/* One look at a whole row spares one at each cell. But a quote is spelled otherwise there. */
static bool is_ruled_out(const struct search *f, const gp_record *record)
{
    if (!f->clue || record->form != GP_FORM_ROW || record->row.kinds || record->schema->width < 2) {
        return false;
    }
    const gp_value text = gp_row_span(&record->row, 0, record->schema->width);
    return gp_regex_find(f->clue, text, 0) == 0 &&
           !(record->row.scratch && memchr(f->start.text, record->row.quote, f->start.length));
}

/* False if the record is to be left out, or g has failed. */
static bool is_wanted(gp_gen *g, struct search *f, const gp_record *record)
{
    const bool all = f->words.count == 0;
    if (!all && !gp_fit_columns(g, &f->columns, record)) {
        return false;
    }
    if (is_ruled_out(f, record)) {
        return f->invert;
    }
    const size_t count = all ? record->schema->width : f->columns.count;
    for (size_t i = 0; i < count; i++) {
        gp_value cell =
            all ? gp_read_cell(record, i) : gp_read_column(&f->columns.items[i], record);
        if (cell.kind == GP_INVALID) {
            return false;
        }
        int found = cell.kind == GP_JSON ? find_in_nested(g, f, cell) : find_in_scalar(f, cell);
        if (found > 0) {
            return !f->invert;
        }
        if (found < 0) {
            gp_value name = all ? record->schema->names[i] : f->columns.items[i].name;
            gp_reject(g, record, "the regex has no answer for %s: %s", gp_excerpt_of(name).text,
                      gp_regex_problem(f->regex));
            return false;
        }
    }
    return f->invert;
}

GP_GENERATOR(search, struct search, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        if (is_wanted(g, f, item.record)) {
            GP_YIELD(g, item);
        } else {
            GP_REQUIRE(g, !g->error);
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct search *f = frame;
    f->regex = gp_regex_new(g);
    if (!f->regex || !gp_keep_arena(g, &f->unescaped) ||
        !gp_keep_columns(g, &f->columns, f->words)) {
        return false;
    }
    if (!gp_regex_set(f->regex, gp_string(f->pattern), f->ignore_case)) {
        return gp_live(g) && gp_fail(g, GP_EUSAGE, "bad regex: %s", gp_regex_problem(f->regex));
    }
    f->start = gp_start_of_every_match(gp_string(f->pattern));
    if (f->words.count > 0 || f->start.length < SHORTEST_CLUE) {
        return true;
    }
    f->clue = gp_regex_new(g);
    return f->clue && gp_regex_set(f->clue, f->start, f->ignore_case);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct search *f = frame;
    return gp_bind_columns(g, &f->columns, schema);
}

static const gp_option options[] = {
    {
        .name = "REGEX",
        .help = "Tried on each cell by itself, and on each value inside an array or an object.",
        .required = true,
        .offset = offsetof(struct search, pattern),
    },
    {
        .name = "--in",
        .value = "COLS",
        .help = "Searches only these columns.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct search, words),
    },
    {
        .name = "--ignore-case",
        .help = "Lets capital and small letters match each other.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct search, ignore_case),
    },
    {
        .name = "--invert",
        .help = "Keeps the records in which no cell matches.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct search, invert),
    },
    {0},
};

const gp_stage gp_search_stage = {
    .size = sizeof(gp_stage),
    .name = "search",
    .summary = "Keeps the records in which a cell matches a regex.",
    .example = "read orders.csv ! search '^KET' --in product --ignore-case",
    .traits = GP_STAGE_PARALLEL,
    .generator = &search_generator,
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_search(gp_gen *input, const char *regex, const char *settings)
{
    return gp_add_stage(input, &gp_search_stage, NULL, settings, regex);
}
