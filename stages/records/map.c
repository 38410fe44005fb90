/* map: sets columns, from left to right. */
#include "lib/base/text.h"
#include "lib/expr/program.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct map {
    gp_words texts;
    gp_program program;
    gp_overlay overlay;
    size_t *places; /* for each assignment, which of the overlay's values it sets */
};

/* Gives the column a value of its own, if an assignment sets it. */
static bool add_if_assigned(struct map *f, gp_value name)
{
    size_t place = GP_NOT_FOUND;
    size_t i = 0;
    for (const gp_assignment *each = f->program.assignments; each; each = each->next, i++) {
        if (f->places[i] == GP_NOT_FOUND && gp_same_text(each->name, name)) {
            place = place == GP_NOT_FOUND ? gp_overlay_add(&f->overlay, name) : place;
            f->places[i] = place;
        }
    }
    return place != GP_NOT_FOUND;
}

static bool lay_out(gp_gen *g, struct map *f, const gp_schema *schema)
{
    size_t i = 0;
    for (const gp_assignment *each = f->program.assignments; each; each = each->next) {
        gp_column column;
        if (gp_schema_find_exact(schema, each->name) == GP_AMBIGUOUS) {
            return gp_find_column(g, schema, each->name, &column);
        }
        f->places[i++] = GP_NOT_FOUND;
    }
    gp_overlay_begin(&f->overlay, schema);
    for (size_t column = 0; column < schema->width; column++) {
        if (!add_if_assigned(f, schema->names[column])) {
            gp_overlay_keep(&f->overlay, schema->names[column], column);
        }
    }
    for (const gp_assignment *each = f->program.assignments; each; each = each->next) {
        add_if_assigned(f, each->name);
    }
    return gp_overlay_finish(g, &f->overlay, schema->open);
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
        GP_REQUIRE(g,
                   gp_overlay_fits(&f->overlay, item.record) || lay_out(g, f, item.record->schema));
        if (assign(f)) {
            GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
        } else {
            GP_REQUIRE(g, gp_reject_problem(&f->program));
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct map *f = frame;
    if (!gp_keep_program(g, &f->program) || !gp_keep_overlay(g, &f->overlay)) {
        return false;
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
    return f->places != NULL;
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
    {0},
};

const gp_stage gp_map_stage = {
    .size = sizeof(gp_stage),
    .name = "map",
    .summary = "Sets columns from expressions, left to right.",
    .example = "read orders.csv ! map 'total = qty * price, large = total > 500'",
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
