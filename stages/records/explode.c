/* explode: one record for each element, member or piece of a cell. */
#include "lib/json/json.h"
#include "lib/pipeline/run.h"
#include "lib/record/columns.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct explode {
    const char *name;
    const char *separator;
    gp_column column;
    const gp_schema *bound;
    bool open;
    gp_overlay single; /* with a value for COL */
    gp_overlay pair;   /* with values for COL.key and COL.value */
    gp_buffer pair_name;
    gp_arena scratch;

    /* The record in hand. */
    const gp_record *record;
    gp_overlay *overlay;
    gp_value rest; /* of its cell; GP_INVALID once all is taken */
    gp_json_cursor cursor;
};

static bool add_part(struct explode *f, const char *suffix)
{
    gp_buffer *name = &f->pair_name;
    name->length = 0;
    if (!gp_buffer_append(name, f->column.name.text, f->column.name.length) ||
        !gp_buffer_append(name, suffix, strlen(suffix))) {
        return false;
    }
    gp_overlay_add(&f->pair, gp_span(GP_STRING, name->data, name->length));
    return true;
}

/* The new columns take the place of the old, or go at the end if that is a path or is missing. */
static bool lay_out(gp_gen *g, struct explode *f, gp_overlay *overlay)
{
    const gp_schema *schema = f->bound;
    size_t place = gp_min(f->column.index, schema->width);
    gp_overlay_begin(overlay, schema);
    for (size_t i = 0; i < place; i++) {
        gp_overlay_keep(overlay, schema->names[i], i);
    }
    if (overlay == &f->single) {
        gp_overlay_add(overlay, f->column.name);
    } else if (!add_part(f, ".key") || !add_part(f, ".value")) {
        return gp_fail_memory(g);
    }
    for (size_t i = place + 1; i < schema->width; i++) {
        gp_overlay_keep(overlay, schema->names[i], i);
    }
    if (!gp_overlay_finish(g, overlay, f->open)) {
        return false;
    }
    const gp_schema *result = overlay->record.schema;
    for (size_t i = place; i < place + overlay->value_count; i++) {
        if (gp_schema_find_exact(result, result->names[i]) == GP_AMBIGUOUS) {
            return gp_fail(g, GP_EUSAGE, "two columns would be called \"%s\" (rename one first)",
                           gp_excerpt_of(result->names[i]).text);
        }
    }
    return true;
}

static bool find_column(gp_gen *g, struct explode *f, const gp_schema *schema)
{
    gp_schema_hold(&f->bound, schema);
    return gp_find_column(g, schema, gp_string(f->name), &f->column);
}

/* Turns to a record. False if it cannot be exploded; then see gp_live. */
static bool begin(gp_gen *g, struct explode *f, const gp_record *record)
{
    if (record->schema != f->bound && !find_column(g, f, record->schema)) {
        return false;
    }
    gp_value cell = gp_read_column(&f->column, record);
    if (cell.kind == GP_TEXT && cell.length > 0 && !f->separator) {
        return gp_fail(g, GP_EUSAGE, "%s is text: say where to cut it, as in --on ';'",
                       gp_excerpt_of(f->column.name).text);
    }
    if (gp_is_json_object(cell) && !f->open) {
        gp_reject(g, record, "%s is an object (to explode its members, leave out --on)",
                  gp_excerpt_of(f->column.name).text);
        return false;
    }
    f->record = record;
    f->rest = gp_is_empty(cell) ? gp_null() : cell;
    f->overlay = gp_is_json_object(cell) ? &f->pair : &f->single;
    if (cell.kind == GP_JSON) {
        f->cursor = gp_json_enter(cell);
    }
    return gp_live(g) && (gp_overlay_refit(f->overlay, record) || lay_out(g, f, f->overlay));
}

static bool take_member(gp_gen *g, struct explode *f)
{
    bool found = gp_json_next(&f->cursor);
    gp_value *value = f->overlay->values;
    gp_arena_reset(&f->scratch);
    if (f->overlay == &f->pair) {
        *value++ = found ? gp_json_decode_in(&f->scratch, f->cursor.key) : gp_null();
    }
    *value = found ? gp_json_decode_in(&f->scratch, f->cursor.token) : gp_null();
    if (f->cursor.at >= f->cursor.end) {
        f->rest = gp_invalid();
    }
    return (value->kind != GP_INVALID && f->overlay->values[0].kind != GP_INVALID) ||
           gp_fail_memory(g);
}

static void take_piece(struct explode *f)
{
    gp_value piece = f->rest;
    f->rest = gp_invalid();
    if (f->separator && (piece.kind == GP_TEXT || piece.kind == GP_STRING)) {
        size_t skipped = strlen(f->separator);
        const char *cut = memmem(piece.text, piece.length, f->separator, skipped);
        if (cut) {
            size_t length = (size_t)(cut - piece.text);
            f->rest = gp_span(piece.kind, cut + skipped, piece.length - length - skipped);
            piece.length = (uint32_t)length;
        }
    }
    f->overlay->values[0] = gp_is_empty(piece) ? gp_null() : piece;
}

GP_GENERATOR(explode, struct explode, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        if (!begin(g, f, item.record)) {
            GP_REQUIRE(g, gp_live(g));
            continue;
        }
        while (f->rest.kind != GP_INVALID) {
            if (f->rest.kind == GP_JSON) {
                GP_REQUIRE(g, take_member(g, f));
            } else {
                take_piece(f);
            }
            gp_instance_of(g)->extra_records += f->rest.kind != GP_INVALID;
            GP_YIELD(g, gp_overlay_on(f->overlay, f->record));
        }
    }
    GP_END(g);
}

static void forget_shape(void *frame)
{
    gp_schema_hold(&((struct explode *)frame)->bound, NULL);
}

static bool setup(gp_gen *g, void *frame)
{
    struct explode *f = frame;
    if (f->separator && (f->separator[0] == '\0' || !gp_is_cell(gp_string(f->separator)))) {
        return gp_fail(g, GP_EUSAGE, "--on needs at least one character, in UTF-8");
    }
    return gp_keep_overlay(g, &f->single) && gp_keep_overlay(g, &f->pair) &&
           gp_keep_buffer(g, &f->pair_name) && gp_keep_arena(g, &f->scratch) &&
           gp_defer(g, forget_shape, f);
}

/* Without --on, only the data tells whether the cell gives one column or two. */
static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct explode *f = frame;
    f->open = schema->open || !f->separator;
    if (!find_column(g, f, schema)) {
        return false;
    }
    if (f->open) {
        return gp_stage_yields_open(g);
    }
    return lay_out(g, f, &f->single) && gp_stage_yields(g, f->single.record.schema);
}

static const gp_option option_table[] = {
    {
        .name = "COL",
        .help = "An array, an object (which gives COL.key and COL.value) or a text.",
        .required = true,
        .offset = offsetof(struct explode, name),
    },
    {
        .name = "--on",
        .value = "SEP",
        .help = "What stands between the pieces of a text.",
        .offset = offsetof(struct explode, separator),
    },
    {0},
};

const gp_stage gp_explode_stage = {
    .size = sizeof(gp_stage),
    .name = "explode",
    .summary = "Yields a record for each element, member or piece of a cell.",
    .example = "read events.jsonl ! explode tags ! select page,tags",
    .traits = GP_STAGE_PARALLEL,
    .generator = &explode_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_explode(gp_gen *input, const char *column, const char *options)
{
    return gp_add_stage(input, &gp_explode_stage, NULL, options, column);
}
