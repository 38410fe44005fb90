#include "stages/formats/json/flatten.h"

#include "lib/json/tokens.h"

#include <stdio.h>

static void free_shapes(void *shapes)
{
    gp_shapes_free(shapes);
}

bool gp_keep_flattener(gp_gen *g, gp_flattener *flattener)
{
    return gp_keep_buffer(g, &flattener->values) && gp_keep_buffer(g, &flattener->nested) &&
           gp_keep_buffer(g, &flattener->listing) && gp_keep_arena(g, &flattener->scratch) &&
           gp_keep_buffer(g, &flattener->prefix) && gp_defer(g, free_shapes, &flattener->shapes);
}

GP_HOT_INLINE bool add_nested(gp_flattener *flattener, gp_value key, gp_value value)
{
    const gp_value prefix = gp_bytes(flattener->prefix.data, flattener->prefix.length);
    char *name = gp_list_blank_name(&flattener->listing, (size_t)prefix.length + key.length);
    if (!name || !gp_buffer_put(&flattener->nested, true) ||
        !gp_buffer_reserve(&flattener->values, sizeof value)) {
        return false;
    }
    gp_copy_short(name, prefix.text, prefix.length);
    gp_copy_short(name + prefix.length, key.text, key.length);
    *(gp_value *)(void *)gp_buffer_end(&flattener->values) = value;
    flattener->values.length += sizeof value;
    return true;
}

static bool has_members(const char *json)
{
    return json[0] == '{' && json[1] != '}';
}

/* For the object that starts there, under that key. Returns its end, which is not looked for
 * beforehand; NULL if memory ran out. */
static const char *add_members(gp_flattener *flattener, gp_value own_key, const char *at,
                               gp_value cell)
{
    gp_buffer *prefix = &flattener->prefix;
    const size_t outer_length = prefix->length;
    if (!gp_buffer_append(prefix, own_key.text, own_key.length) || !gp_buffer_put(prefix, '.')) {
        return NULL;
    }
    while (at && *at != '}') {
        gp_value token = gp_json_string_at(at + 1, cell);
        gp_value key = gp_json_decode_in(&flattener->scratch, token);
        if (key.kind == GP_INVALID) {
            return NULL;
        }
        at = token.text + token.length + 1;
        if (has_members(at)) {
            at = add_members(flattener, key, at, cell);
            continue;
        }
        token = gp_json_token_at(at, cell);
        gp_value value = gp_json_decode_in(&flattener->scratch, token);
        if (value.kind == GP_INVALID || !add_nested(flattener, key, value)) {
            return NULL;
        }
        at += token.length;
    }
    prefix->length = outer_length;
    return at ? at + 1 : NULL;
}

/* Adds columns as they are, from *column up to one that holds members, whose cell it sets. */
static bool add_unnested(gp_flattener *flattener, const gp_record *record, size_t *column,
                         gp_value *object)
{
    const size_t first = *column;
    const size_t most = record->schema->width - first;
    if (!gp_buffer_reserve(&flattener->values, most * sizeof(gp_value)) ||
        !gp_buffer_reserve(&flattener->nested, most)) {
        return false;
    }
    gp_value *values = (gp_value *)(void *)gp_buffer_end(&flattener->values);
    char *nested = gp_buffer_end(&flattener->nested);
    size_t count = 0;
    for (; count < most; count++) {
        gp_value cell = gp_read_cell(record, first + count);
        if (cell.kind == GP_JSON && has_members(cell.text)) {
            *object = cell;
            break;
        }
        values[count] = cell;
        nested[count] = false;
    }
    flattener->values.length += count * sizeof(gp_value);
    flattener->nested.length += count;
    *column += count;
    return gp_list_names(&flattener->listing, record->schema, first, *column);
}

static bool add_columns(gp_flattener *flattener, const gp_record *record)
{
    const gp_schema *schema = record->schema;
    gp_value object = gp_null();
    for (size_t column = 0; add_unnested(flattener, record, &column, &object); column++) {
        if (column == schema->width) {
            return true;
        }
        flattener->met_object = true;
        if (!add_members(flattener, schema->names[column], object.text, object)) {
            return false;
        }
    }
    return false;
}

/* The name with the lowest number above *number that no column has. GP_INVALID without memory. */
static gp_value numbered(gp_arena *scratch, const gp_schema *shape, gp_value name, size_t *number)
{
    const size_t most_added = sizeof "_18446744073709551615";
    char *text = gp_arena_take(scratch, name.length + most_added);
    if (!text) {
        return gp_invalid();
    }
    memcpy(text, name.text, name.length);
    for (;;) {
        int added = snprintf(text + name.length, most_added, "_%zu", ++*number);
        gp_value candidate = gp_span(GP_STRING, text, name.length + (size_t)added);
        if (gp_schema_find_exact(shape, candidate) == GP_NO_COLUMN) {
            return candidate;
        }
    }
}

static const gp_schema *tell_apart(gp_flattener *flattener, const gp_schema *shape)
{
    struct clash {
        size_t keeper; /* the column that keeps this name */
        size_t number;
    } *clashes = gp_arena_take(&flattener->scratch, shape->width * sizeof *clashes);
    if (!clashes) {
        return NULL;
    }
    const char *nested = flattener->nested.data;
    for (size_t i = 0; i < shape->width; i++) {
        size_t first = gp_schema_find_first(shape, shape->names[i]);
        if (i == first || (nested[clashes[first].keeper] && !nested[i])) {
            clashes[first] = (struct clash){i, 1};
        }
    }
    flattener->listing.length = 0;
    for (size_t i = 0; i < shape->width; i++) {
        gp_value name = shape->names[i];
        struct clash *clash = &clashes[gp_schema_find_first(shape, name)];
        if (i != clash->keeper) {
            name = numbered(&flattener->scratch, shape, name, &clash->number);
        }
        if (name.kind == GP_INVALID || !gp_list_name(&flattener->listing, name)) {
            return NULL;
        }
    }
    return gp_shape_of(&flattener->shapes, flattener->listing.data, flattener->listing.length,
                       shape->from_header);
}

static const gp_schema *find_shape(gp_flattener *flattener, const gp_schema *own)
{
    if (!flattener->met_object && own->open && !own->has_repeats) {
        return own;
    }
    const gp_buffer *listing = &flattener->listing;
    const gp_schema *shape =
        gp_shape_of(&flattener->shapes, listing->data, listing->length, own->from_header);
    return shape && shape->has_repeats ? tell_apart(flattener, shape) : shape;
}

const gp_record *gp_flatten_record(gp_gen *g, gp_flattener *flattener, const gp_record *record)
{
    gp_record *flat = &flattener->record;
    gp_arena_reset(&flattener->scratch);
    flattener->values.length = 0;
    flattener->nested.length = 0;
    flattener->listing.length = 0;
    flattener->prefix.length = 0;
    flattener->met_object = false;
    bool added = add_columns(flattener, record);
    if (flattener->values.length / sizeof(gp_value) > GP_MAX_COLUMNS) {
        gp_place place = {gp_record_file(record), gp_record_line(record), g->context->stage_name};
        gp_raise(g, gp_error_new(GP_EDATA, place,
                                 "flattened, the record has more columns than the limit of %d",
                                 GP_MAX_COLUMNS));
        return NULL;
    }
    flat->schema = added ? find_shape(flattener, record->schema) : NULL;
    if (!flat->schema) {
        gp_fail_memory(g);
        return NULL;
    }
    flat->form = GP_FORM_VALUES;
    flat->values = (const gp_value *)(void *)flattener->values.data;
    flat->under = record;
    return flat;
}
