/* search: the records in which a cell matches a regex. */
#include "lib/expr/regex.h"
#include "stages/registry.h"

struct search {
    const char *pattern;
    gp_words words;
    bool ignore_case;
    bool invert;
    gp_columns columns;
    gp_regex *regex;
};

/* False if the record is to be left out, or g has failed. */
static bool is_wanted(gp_gen *g, struct search *f, const gp_record *record)
{
    const bool all = f->words.count == 0;
    if (!all && !gp_fit_columns(g, &f->columns, record)) {
        return false;
    }
    const size_t count = all ? record->schema->width : f->columns.count;
    for (size_t i = 0; i < count; i++) {
        gp_value cell =
            all ? gp_read_cell(record, i) : gp_read_column(&f->columns.items[i], record);
        if (cell.kind == GP_INVALID) {
            return false;
        }
        gp_spelling room;
        gp_value text = gp_has_text(cell) ? cell : gp_value_text(cell, &room);
        int found = gp_regex_find(f->regex, text, 0);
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
    if (!f->regex || !gp_keep_columns(g, &f->columns, f->words)) {
        return false;
    }
    return gp_regex_set(f->regex, gp_string(f->pattern), f->ignore_case) ||
           gp_fail(g, GP_EUSAGE, "bad regex: %s", gp_regex_problem(f->regex));
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct search *f = frame;
    return gp_bind_columns(g, &f->columns, schema);
}

static const gp_option options[] = {
    {
        .name = "REGEX",
        .help = "Tried on each cell by itself. An array or an object is searched as JSON text.",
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
    .example = "read orders.csv ! search '^ber' --in city --ignore-case",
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
