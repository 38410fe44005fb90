/* select and drop: some of the columns, or all the others. */
#include "lib/record/columns.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct select {
    gp_words words;
    bool drops;
    gp_columns columns;
    gp_overlay overlay;
    bool open;
    bool has_paths; /* in any shape so far */
};

static bool lay_out(gp_gen *g, struct select *f, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    f->has_paths |= f->columns.has_paths;
    gp_overlay_begin(&f->overlay, schema);
    for (size_t i = 0; f->drops && i < schema->width; i++) {
        if (!gp_is_picked(&f->columns, i)) {
            gp_overlay_keep(&f->overlay, schema->names[i], i);
        }
    }
    for (size_t i = 0; !f->drops && i < f->columns.count; i++) {
        const gp_column *column = &f->columns.items[i];
        if (column->index == GP_NO_COLUMN) {
            gp_overlay_add(&f->overlay, column->name);
        } else {
            gp_overlay_keep(&f->overlay, column->name, column->index);
        }
    }
    return gp_overlay_finish(g, &f->overlay, f->open);
}

/* The overlay has a value for each column that the record does not have itself. */
static bool follow_paths(gp_gen *g, struct select *f, const gp_record *record)
{
    if (!gp_fit_columns(g, &f->columns, record)) {
        return false;
    }
    if (f->drops) {
        return gp_refuse_paths(g, &f->columns, record);
    }
    gp_value *value = f->overlay.values;
    for (size_t i = 0; i < f->columns.count; i++) {
        if (f->columns.items[i].index == GP_NO_COLUMN) {
            *value = gp_read_column(&f->columns.items[i], record);
            if (value++->kind == GP_INVALID) {
                return false;
            }
        }
    }
    return true;
}

GP_GENERATOR(select, struct select, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_overlay_refit(&f->overlay, item.record) ||
                          lay_out(g, f, item.record->schema));
        GP_REQUIRE(g, !f->has_paths || follow_paths(g, f, item.record));
        GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
    }
    GP_END(g);
}

/* Selecting by name gives fixed columns even from an open stream. */
static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct select *f = frame;
    if (!gp_keep_columns(g, &f->columns, f->words) || !gp_keep_overlay(g, &f->overlay) ||
        !gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    f->open = schema->open && (f->drops || f->columns.by_pattern);
    if (!lay_out(g, f, schema)) {
        return false;
    }
    if (!f->open && f->overlay.record.schema->width == 0) {
        return gp_fail(g, GP_EUSAGE, "no column would be left");
    }
    return f->open || gp_stage_yields(g, f->overlay.record.schema);
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "Names, positions (2), ranges (2-5, id..price) and globs (m*), between commas.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct select, words),
    },
    {0},
};

const gp_stage gp_select_stage = {
    .size = sizeof(gp_stage),
    .name = "select",
    .summary = "Keeps these columns, in this order.",
    .example = "read orders.csv ! select product,id,qty..price",
    .traits = GP_STAGE_PARALLEL,
    .generator = &select_generator,
    .options = options,
    .bind = bind,
};

const gp_stage gp_drop_stage = {
    .size = sizeof(gp_stage),
    .name = "drop",
    .summary = "Keeps all the columns but these.",
    .example = "read orders.csv ! drop 'c*'",
    .traits = GP_STAGE_PARALLEL,
    .generator = &select_generator,
    .defaults = &(const struct select){.drops = true},
    .options = options,
    .bind = bind,
};

gp_gen *gp_select(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_select_stage, NULL, NULL, columns);
}

gp_gen *gp_drop(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_drop_stage, NULL, NULL, columns);
}
