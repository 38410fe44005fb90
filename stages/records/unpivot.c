/* unpivot: one record for each of some columns, with its name and its cell. */
#include "lib/base/text.h"
#include "lib/pipeline/run.h"
#include "lib/record/columns.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

enum {
    NAME,
    VALUE,
    NEW_COLUMNS
};

struct unpivot {
    gp_words words;
    const char *pair;
    gp_value names[NEW_COLUMNS];
    gp_columns columns;
    gp_overlay overlay;
    const gp_record *record;
    size_t next;
};

static bool lay_out(gp_gen *g, struct unpivot *f, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    gp_overlay_begin(&f->overlay, schema);
    for (size_t column = 0; column < schema->width; column++) {
        gp_value name = schema->names[column];
        if (gp_is_picked(&f->columns, column)) {
            continue;
        }
        if (gp_same_text(name, f->names[NAME]) || gp_same_text(name, f->names[VALUE])) {
            return gp_fail(g, GP_EUSAGE,
                           "two columns would be called \"%s\" (choose others with --names A,B)",
                           gp_excerpt_of(name).text);
        }
        gp_overlay_keep(&f->overlay, name, column);
    }
    gp_overlay_add(&f->overlay, f->names[NAME]);
    gp_overlay_add(&f->overlay, f->names[VALUE]);
    return gp_overlay_finish(g, &f->overlay, schema->open);
}

static bool show_column(struct unpivot *f, const gp_column *column)
{
    gp_value *values = f->overlay.values;
    values[NAME] = gp_span(GP_STRING, column->name.text, column->name.length);
    values[VALUE] = gp_read_column(column, f->record);
    return values[VALUE].kind != GP_INVALID;
}

GP_GENERATOR(unpivot, struct unpivot, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        f->record = item.record;
        GP_REQUIRE(g, gp_overlay_fits(&f->overlay, f->record) || lay_out(g, f, f->record->schema));
        for (f->next = 0; f->next < f->columns.count; f->next++) {
            GP_REQUIRE(g, show_column(f, &f->columns.items[f->next]));
            gp_instance_of(g)->extra_records += f->next > 0;
            GP_YIELD(g, gp_overlay_on(&f->overlay, f->record));
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct unpivot *f = frame;
    gp_value rest = gp_string(f->pair);
    bool named = true;
    for (size_t i = 0; named && i < NEW_COLUMNS; i++) {
        gp_value piece = gp_string("");
        gp_next_piece(&rest, &piece);
        f->names[i] = gp_trimmed(piece);
        named = f->names[i].length > 0;
    }
    if (!named || rest.kind != GP_NULL || gp_same_text(f->names[NAME], f->names[VALUE])) {
        return gp_fail(g, GP_EUSAGE, "--names needs two different names, as in month,sales");
    }
    return gp_keep_columns(g, &f->columns, f->words) && gp_keep_overlay(g, &f->overlay);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct unpivot *f = frame;
    return lay_out(g, f, schema) && (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "The columns that become records. The others are repeated in each.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct unpivot, words),
    },
    {
        .name = "--names",
        .value = "A,B",
        .help = "The names of the two new columns, in place of name,value.",
        .offset = offsetof(struct unpivot, pair),
    },
    {0},
};

const gp_stage gp_unpivot_stage = {
    .size = sizeof(gp_stage),
    .name = "unpivot",
    .summary = "Turns columns into records of a name and a value.",
    .example = "read orders.csv ! unpivot qty,price --names measure,amount",
    .traits = GP_STAGE_PARALLEL,
    .generator = &unpivot_generator,
    .defaults = &(const struct unpivot){.pair = "name,value"},
    .options = options,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_unpivot(gp_gen *input, const char *columns, const char *settings)
{
    return gp_add_stage(input, &gp_unpivot_stage, NULL, settings, columns);
}
