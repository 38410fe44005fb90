/* map: sets columns, from left to right. */
#include "lib/base/text.h"
#include "lib/expr/program.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct map {
    gp_words texts;
    const char *each;
    gp_columns columns; /* with --each, these two stand for the assignments */
    const gp_node *expression;
    gp_program program;
    gp_overlay overlay;
    size_t *places; /* for each assignment, which of the overlay's values it sets */
};

static bool lay_out(gp_gen *g, struct map *f, const gp_schema *schema)
{
    gp_overlay_begin_whole(&f->overlay, schema);
    if (f->each && !gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    for (size_t i = 0; i < f->columns.count; i++) {
        gp_overlay_set(&f->overlay, f->columns.items[i].name, f->columns.items[i].index);
    }
    const size_t *place = f->places;
    for (const gp_assignment *each = f->program.assignments; each; each = each->next) {
        bool is_first = *place++ == f->overlay.value_count;
        if (is_first && !gp_overlay_assign(g, &f->overlay, each->name)) {
            return false;
        }
    }
    return gp_overlay_finish(g, &f->overlay, schema->open);
}

static bool assign_each(gp_gen *g, struct map *f)
{
    gp_program *program = &f->program;
    if (!gp_fit_columns(g, &f->columns, program->record) ||
        !gp_refuse_paths(g, &f->columns, program->record)) {
        return false;
    }
    for (size_t i = 0; i < f->columns.count; i++) {
        program->subject_name = f->columns.items[i].name;
        gp_store_value(&program->subject, gp_read_column(&f->columns.items[i], program->record));
        f->overlay.values[i] = gp_evaluate(f->expression, program);
        if (f->overlay.values[i].kind == GP_INVALID) {
            return false;
        }
    }
    return true;
}

static inline bool assign(struct map *f)
{
    const size_t *place = f->places;
    for (gp_assignment *each = f->program.assignments; each; each = each->next) {
        gp_value value = gp_evaluate(each->expression, &f->program);
        if (GP_UNLIKELY(value.kind == GP_INVALID)) {
            return false;
        }
        each->value = value;
        f->overlay.values[*place++] = value;
    }
    return true;
}

GP_GENERATOR(map, struct map, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_program_next(&f->program, item.record));
        GP_REQUIRE(g, gp_overlay_refit(&f->overlay, item.record) ||
                          lay_out(g, f, item.record->schema));
        if (f->each ? assign_each(g, f) : assign(f)) {
            GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
        } else {
            GP_REQUIRE(g, gp_reject_problem(&f->program));
        }
    }
    GP_END(g);
}

/* Assignments to one name share a place. */
static void choose_places(struct map *f)
{
    size_t names = 0;
    size_t i = 0;
    for (const gp_assignment *each = f->program.assignments; each; each = each->next, i++) {
        size_t first = 0;
        for (const gp_assignment *other = f->program.assignments;
             other != each && !gp_same_text(other->name, each->name); other = other->next) {
            first++;
        }
        f->places[i] = first < i ? f->places[first] : names++;
    }
}

static bool set_up_each(gp_gen *g, struct map *f)
{
    if (f->texts.count != 1) {
        return gp_fail(g, GP_EUSAGE, "expected --each COLS EXPR, with each of them one word");
    }
    f->program.has_subject = true;
    f->expression = gp_compile(&f->program, f->texts.items[0]);
    return f->expression && gp_keep_columns(g, &f->columns, (gp_words){&f->each, 1});
}

static bool setup(gp_gen *g, void *frame)
{
    struct map *f = frame;
    if (!gp_keep_program(g, &f->program) || !gp_keep_overlay(g, &f->overlay)) {
        return false;
    }
    if (f->each) {
        return set_up_each(g, f);
    }
    for (size_t i = 0; i < f->texts.count; i++) {
        if (!gp_compile_assignments(&f->program, f->texts.items[i])) {
            return false;
        }
    }
    size_t count = 0;
    for (const gp_assignment *each = f->program.assignments; each; each = each->next) {
        count++;
    }
    f->places = gp_alloc(g, count, sizeof *f->places);
    if (!f->places) {
        return false;
    }
    choose_places(f);
    return true;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct map *f = frame;
    return gp_bind_program(&f->program, schema) && lay_out(g, f, schema) &&
           (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

static const gp_option options[] = {
    {
        .name = "'NAME = EXPR, ...'",
        .help = "A column that exists is set in place; a new one goes at the end.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct map, texts),
    },
    {
        .name = "--each",
        .value = "COLS",
        .help = "Sets each of these columns from one EXPR, in which _ is its cell.",
        .offset = offsetof(struct map, each),
    },
    {0},
};

const gp_stage gp_map_stage = {
    .size = sizeof(gp_stage),
    .name = "map",
    .summary = "Sets columns from expressions, left to right.",
    .example = "read orders.csv ! map 'total = qty * price, large = total > 50'",
    .traits = GP_STAGE_PARALLEL,
    .generator = &map_generator,
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_map(gp_gen *input, const char *assignments)
{
    return gp_add_stage(input, &gp_map_stage, NULL, NULL, assignments);
}

gp_gen *gp_map_each(gp_gen *input, const char *columns, const char *expression)
{
    return gp_pipe_argv(input, 5, (const char *[]){"map", "--each", columns, "--", expression});
}
