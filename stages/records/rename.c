/* rename: the same cells under other names. */
#include "lib/base/text.h"
#include "lib/expr/evaluate.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct renaming {
    const char *old_name; /* as COLS, so that a position works */
    gp_value new_name;
    gp_columns columns;
};

struct rename {
    gp_words words;
    bool each;
    gp_program program;
    const gp_node *expression;
    struct renaming *renamings;
    size_t count;
    gp_buffer by_column; /* of const struct renaming *, or NULL, for the shape in hand */
    bool has_paths;
    gp_arena arena;
    gp_overlay overlay;
};

static const struct renaming **renaming_of(const struct rename *f, size_t column)
{
    return (const struct renaming **)(void *)f->by_column.data + column;
}

static bool check_names(gp_gen *g, const struct rename *f, const gp_schema *before)
{
    const gp_schema *after = f->overlay.record.schema;
    for (size_t column = 0; column < before->width; column++) {
        gp_value name = after->names[column];
        bool renamed =
            f->each ? !gp_same_text(name, before->names[column]) : *renaming_of(f, column) != NULL;
        if (renamed && gp_schema_find_exact(after, name) == GP_AMBIGUOUS) {
            return gp_fail(g, GP_EUSAGE, "two columns would be called \"%s\" (drop one first)",
                           gp_excerpt_of(name).text);
        }
    }
    return true;
}

/* GP_INVALID if that has failed g. */
static gp_value new_name(gp_gen *g, struct rename *f, const gp_schema *schema, size_t column)
{
    gp_value old_name = schema->names[column];
    if (!f->each) {
        const struct renaming *renaming = *renaming_of(f, column);
        return renaming ? renaming->new_name : old_name;
    }
    gp_program *program = &f->program;
    gp_arena_reset(&program->scratch);
    program->subject = gp_span(GP_TEXT, old_name.text, old_name.length);
    gp_value name = gp_as_text(program, gp_evaluate(f->expression, program));
    if (name.kind == GP_INVALID && gp_live(g)) {
        gp_fail(g, GP_EUSAGE, "%s", program->problem.data);
    } else if (name.kind != GP_INVALID && name.length == 0 && old_name.length > 0) {
        gp_fail(g, GP_EUSAGE, "\"%s\" would have no name (to keep such names: EXPR ?? _)",
                gp_excerpt_of(old_name).text);
        return gp_invalid();
    }
    return name;
}

static bool claim(gp_gen *g, struct rename *f, const struct renaming *renaming, size_t column)
{
    if (column == GP_NO_COLUMN) {
        return true;
    }
    if (*renaming_of(f, column)) {
        return gp_fail(g, GP_EUSAGE, "\"%s\" is renamed twice", renaming->old_name);
    }
    *renaming_of(f, column) = renaming;
    return true;
}

/* A plain name is found directly, since binding a list costs as much as the schema is wide. */
static bool claim_columns(gp_gen *g, struct rename *f, struct renaming *renaming,
                          const gp_schema *schema)
{
    gp_columns *columns = &renaming->columns;
    gp_value name = gp_string(renaming->old_name);
    if (gp_schema_find_loose(schema, name) < schema->width) {
        gp_column column;
        columns->has_paths = false;
        return gp_find_column(g, schema, name, &column) && claim(g, f, renaming, column.index);
    }
    bool claimed = gp_bind_columns(g, columns, schema);
    f->has_paths |= columns->has_paths;
    for (size_t i = 0; claimed && i < columns->count; i++) {
        claimed = claim(g, f, renaming, columns->items[i].index);
    }
    return claimed;
}

static bool lay_out(gp_gen *g, struct rename *f, const gp_schema *schema)
{
    const size_t size = schema->width * sizeof(struct renaming *);
    if (!gp_buffer_reserve(&f->by_column, size)) {
        return gp_fail_memory(g);
    }
    memset(f->by_column.data, 0, size);
    for (size_t i = 0; i < f->count; i++) {
        if (!claim_columns(g, f, &f->renamings[i], schema)) {
            return false;
        }
    }
    gp_overlay_begin(&f->overlay, schema);
    for (size_t column = 0; column < schema->width; column++) {
        gp_value name = new_name(g, f, schema, column);
        if (name.kind == GP_INVALID) {
            return false;
        }
        gp_overlay_keep(&f->overlay, name, column);
    }
    return gp_overlay_finish(g, &f->overlay, schema->open) && check_names(g, f, schema);
}

static bool refuse_paths(gp_gen *g, const struct rename *f, const gp_record *record)
{
    for (size_t i = 0; i < f->count; i++) {
        if (!gp_refuse_paths(g, &f->renamings[i].columns, record)) {
            return false;
        }
    }
    return true;
}

/* Paths are refused through `renamings`, which know only the last shape to be laid out. */
static bool fits(struct rename *f, const gp_record *record)
{
    return f->has_paths ? gp_overlay_fits(&f->overlay, record)
                        : gp_overlay_refit(&f->overlay, record);
}

GP_GENERATOR(rename, struct rename, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, fits(f, item.record) || lay_out(g, f, item.record->schema));
        GP_REQUIRE(g, !f->has_paths || refuse_paths(g, f, item.record));
        GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
    }
    GP_END(g);
}

static bool add_renaming(gp_gen *g, struct rename *f, gp_value pair)
{
    const char *equals = memrchr(pair.text, '=', pair.length);
    size_t before = equals ? (size_t)(equals - pair.text) : 0;
    if (before == 0 || before + 1 == pair.length) {
        return gp_fail(g, GP_EUSAGE, "expected OLD=NEW, not \"%s\"", gp_excerpt_of(pair).text);
    }
    struct renaming *renaming = &f->renamings[f->count++];
    renaming->new_name = gp_trimmed(gp_span(GP_STRING, equals + 1, pair.length - before - 1));
    renaming->old_name = gp_arena_copy(&f->arena, pair.text, before);
    return (renaming->old_name || gp_fail_memory(g)) &&
           gp_keep_columns(g, &renaming->columns, (gp_words){&renaming->old_name, 1});
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == wanted;
    }
    return count;
}

static bool set_up_each(gp_gen *g, struct rename *f)
{
    if (f->words.count != 1) {
        return gp_fail(g, GP_EUSAGE, "expected --each EXPR, with EXPR as one word");
    }
    f->program.has_subject = true;
    f->program.subject_name = gp_string("the name");
    if (!gp_keep_program(g, &f->program) || !gp_keep_overlay(g, &f->overlay)) {
        return false;
    }
    f->expression = gp_compile(&f->program, f->words.items[0]);
    return f->expression && (!f->program.references ||
                             gp_fail(g, GP_EUSAGE, "--each can read no column: the old name is _"));
}

/* A word with one = is one pair, so that the names in it may hold commas. */
static bool setup(gp_gen *g, void *frame)
{
    struct rename *f = frame;
    if (!gp_keep_buffer(g, &f->by_column)) {
        return false;
    }
    if (f->each) {
        return set_up_each(g, f);
    }
    f->renamings = gp_alloc(g, gp_count_pieces(f->words), sizeof *f->renamings);
    bool ready = f->renamings && gp_keep_arena(g, &f->arena) && gp_keep_overlay(g, &f->overlay);
    for (size_t i = 0; ready && i < f->words.count; i++) {
        gp_value list = gp_string(f->words.items[i]);
        if (count_of(list.text, '=') == 1) {
            ready = add_renaming(g, f, list);
            continue;
        }
        for (gp_value pair; ready && gp_next_piece(&list, &pair);) {
            ready = add_renaming(g, f, pair);
        }
    }
    return ready;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct rename *f = frame;
    return lay_out(g, f, schema) && (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

static const gp_option options[] = {
    {
        .name = "OLD=NEW",
        .help = "Pairs, between commas. OLD is a name or a position.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct rename, words),
    },
    {
        .name = "--each",
        .help = "In place of pairs, one EXPR gives every new name. In it, _ is the old one.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct rename, each),
    },
    {0},
};

const gp_stage gp_rename_stage = {
    .size = sizeof(gp_stage),
    .name = "rename",
    .summary = "Gives columns new names.",
    .example = "read orders.csv ! rename qty=quantity,1=order",
    .traits = GP_STAGE_PARALLEL,
    .generator = &rename_generator,
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_rename(gp_gen *input, const char *pairs)
{
    return gp_add_stage(input, &gp_rename_stage, NULL, NULL, pairs);
}

gp_gen *gp_rename_each(gp_gen *input, const char *expression)
{
    return gp_add_stage(input, &gp_rename_stage, NULL, "--each", expression);
}
