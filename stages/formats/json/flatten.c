#include "stages/formats/json/flatten.h"

#include "lib/json/json.h"

#include <stdio.h>

/* A name that is being put together: the keys from the record's own down to a nested one. */
struct name {
    const struct name *parent;
    gp_value key;
    size_t length; /* of the whole */
};

static void free_shapes(void *shapes)
{
    gp_shapes_free(shapes);
}

bool gp_keep_flattener(gp_gen *g, gp_flattener *flattener)
{
    return gp_keep_buffer(g, &flattener->values) && gp_keep_buffer(g, &flattener->nested) &&
           gp_keep_buffer(g, &flattener->listing) && gp_keep_arena(g, &flattener->scratch) &&
           gp_defer(g, free_shapes, &flattener->shapes);
}

GP_HOT_INLINE bool add_column(gp_flattener *flattener, const struct name *name, gp_value value)
{
    char *text = gp_list_blank_name(&flattener->listing, name->length);
    if (!text || !gp_buffer_put(&flattener->nested, (char)(name->parent != NULL))) {
        return false;
    }
    for (; name->parent; name = name->parent) {
        text[name->parent->length] = '.';
        gp_copy_short(text + name->parent->length + 1, name->key.text, name->key.length);
    }
    gp_copy_short(text, name->key.text, name->key.length);
    return gp_buffer_append(&flattener->values, &value, sizeof value);
}

static bool has_members(gp_value value)
{
    return gp_is_json_object(value) && value.length > strlen("{}");
}

static bool add_members(gp_flattener *flattener, const struct name *parent, gp_value object)
{
    for (gp_json_cursor cursor = gp_json_enter(object); gp_json_next(&cursor);) {
        gp_value key = gp_json_decode_in(&flattener->scratch, cursor.key);
        gp_value value = gp_json_decode_in(&flattener->scratch, cursor.token);
        struct name name = {parent, key, parent->length + 1 + key.length};
        if (key.kind == GP_INVALID || value.kind == GP_INVALID ||
            !(has_members(value) ? add_members(flattener, &name, value)
                                 : add_column(flattener, &name, value))) {
            return false;
        }
    }
    return true;
}

static bool add_columns(gp_flattener *flattener, const gp_record *record)
{
    for (size_t column = 0; column < record->schema->width; column++) {
        gp_value key = record->schema->names[column];
        gp_value value = gp_read_cell(record, column);
        struct name name = {NULL, key, key.length};
        if (!(has_members(value) ? add_members(flattener, &name, value)
                                 : add_column(flattener, &name, value))) {
            return false;
        }
    }
    return true;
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

static const gp_schema *find_shape(gp_flattener *flattener, bool from_header)
{
    const gp_buffer *listing = &flattener->listing;
    const gp_schema *shape = flattener->record.schema;
    if (shape && shape->from_header == from_header &&
        gp_schema_lists(shape, listing->data, listing->length)) {
        return shape;
    }
    shape = gp_shape_of(&flattener->shapes, listing->data, listing->length, from_header);
    return shape && shape->has_repeats ? tell_apart(flattener, shape) : shape;
}

const gp_record *gp_flatten_record(gp_gen *g, gp_flattener *flattener, const gp_record *record)
{
    gp_record *flat = &flattener->record;
    gp_arena_reset(&flattener->scratch);
    flattener->values.length = 0;
    flattener->nested.length = 0;
    flattener->listing.length = 0;
    bool added = add_columns(flattener, record);
    if (flattener->values.length / sizeof(gp_value) > GP_MAX_COLUMNS) {
        gp_place place = {gp_record_file(record), gp_record_line(record), g->context->stage_name};
        gp_raise(g, gp_error_new(GP_EDATA, place,
                                 "flattened, the record has more columns than the limit of %d",
                                 GP_MAX_COLUMNS));
        return NULL;
    }
    flat->schema = added ? find_shape(flattener, record->schema->from_header) : NULL;
    if (!flat->schema) {
        gp_fail_memory(g);
        return NULL;
    }
    flat->form = GP_FORM_VALUES;
    flat->values = (const gp_value *)(void *)flattener->values.data;
    flat->under = record;
    return flat;
}
