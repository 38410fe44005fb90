/* columns: the header as records. Only an open stream has to be read for that. */
#include "lib/record/record.h"
#include "lib/spill/table.h"
#include "stages/registry.h"

enum {
    POSITION,
    NAME,
    WIDTH
};

struct columns {
    const gp_schema *shape; /* the one whose names are being listed */
    size_t next;
    gp_table seen;
    gp_value values[WIDTH];
    gp_record record;
};

static gp_value describe_next(struct columns *f)
{
    gp_value name = f->shape->names[f->next];
    f->values[POSITION] = gp_int(f->values[POSITION].integer + 1);
    f->values[NAME] = gp_span(GP_STRING, name.text, name.length);
    return gp_record_value(&f->record);
}

/* Notes the name as seen. False also if that has failed g. */
static bool is_new(gp_gen *g, struct columns *f, gp_value name)
{
    uint64_t hash = gp_hash(g, name);
    return gp_table_find(&f->seen, name, hash) == GP_NOT_FOUND &&
           (gp_table_add(&f->seen, name, hash) != GP_NOT_FOUND || gp_fail_memory(g));
}

GP_GENERATOR(columns, struct columns, g, f)
{
    GP_BEGIN(g);
    f->record =
        (gp_record){.schema = gp_stage_schema(g), .form = GP_FORM_VALUES, .values = f->values};
    for (f->next = 0; f->next < f->shape->width; f->next++) {
        GP_YIELD(g, describe_next(f));
    }
    if (f->shape->open) {
        GP_EACH(g, item, gp_input(g)) {
            if (item.record->schema == f->shape) {
                continue;
            }
            gp_schema_hold(&f->shape, item.record->schema);
            for (f->next = 0; f->next < f->shape->width; f->next++) {
                if (is_new(g, f, f->shape->names[f->next])) {
                    GP_YIELD(g, describe_next(f));
                }
                GP_REQUIRE(g, !g->error);
            }
        }
    }
    GP_END(g);
}

static void forget_shape(void *frame)
{
    gp_schema_hold(&((struct columns *)frame)->shape, NULL);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct columns *f = frame;
    if (!gp_defer(g, forget_shape, f) || !gp_keep_table(g, &f->seen, 0)) {
        return false;
    }
    gp_schema_hold(&f->shape, schema);
    return gp_stage_yields_names(g, (const char *[]){"position", "name"}, WIDTH);
}

const gp_stage gp_columns_stage = {
    .size = sizeof(gp_stage),
    .name = "columns",
    .summary = "Yields the position and name of each column; from JSON, of every key met.",
    .example = "read orders.csv ! columns",
    .generator = &columns_generator,
    .bind = bind,
};

gp_gen *gp_list_columns(gp_gen *input)
{
    return gp_add_stage(input, &gp_columns_stage, NULL, NULL, NULL);
}
