/* Records that the user owns: built, copied and changed. */
#include "lib/base/text.h"
#include "lib/json/check.h"
#include "lib/record/record.h"
#include "lib/value/date.h"
#include "lib/value/number.h"

#include <math.h>
#include <stdlib.h>

/* A copy is one allocation. A cell that is set later has its text, and the array that a new
 * column makes longer has its values, in allocations of their own. */
struct owned {
    gp_record record;
    gp_value *values;
    char **set_texts; /* for each column, or NULL before the first text is set */
    gp_value room[];  /* the first values, then their text */
};

static struct owned *allocate(const gp_schema *schema, size_t text_size)
{
    struct owned *owned =
        schema ? calloc(1, sizeof *owned + schema->width * sizeof(gp_value) + text_size) : NULL;
    if (owned) {
        owned->values = owned->room;
        owned->record = (gp_record){
            .schema = gp_schema_ref(schema),
            .form = GP_FORM_VALUES,
            .values = owned->room,
        };
    }
    return owned;
}

gp_record *gp_record_new(const gp_schema *schema)
{
    return (gp_record *)allocate(schema, 0);
}

static size_t size_of_text(gp_value value)
{
    return gp_has_text(value) ? (size_t)value.length + 1 : 0;
}

/* Copies the value's text, if it has any, and leaves *at after a NUL. */
static gp_value move_text(gp_value value, char **at)
{
    if (gp_has_text(value)) {
        value.text = memcpy(*at, value.text, value.length);
        *at += size_of_text(value);
    }
    return value;
}

gp_record *gp_record_copy(const gp_record *record)
{
    const size_t width = record->schema->width;
    gp_value file = gp_record_file(record) ? gp_string(gp_record_file(record)) : gp_null();
    size_t size = size_of_text(file);
    for (size_t i = 0; i < width; i++) {
        size += size_of_text(gp_read_cell(record, i));
    }
    struct owned *copy = allocate(record->schema, size);
    if (!copy) {
        return NULL;
    }
    char *at = (char *)(copy->room + width);
    for (size_t i = 0; i < width; i++) {
        copy->values[i] = move_text(gp_read_cell(record, i), &at);
    }
    copy->record.file = move_text(file, &at).text;
    copy->record.line = gp_record_line(record);
    return &copy->record;
}

bool gp_is_cell(gp_value value)
{
    switch (value.kind) {
    case GP_DECIMAL:
        return value.length <= GP_SMALL_DIGITS;
    case GP_DATE:
        return gp_is_in_calendar(value);
    case GP_DOUBLE:
        return isfinite(value.real);
    case GP_NUMBER:
        return gp_is_json_number(value);
    case GP_JSON:
        return gp_is_json_cell(value);
    default:
        return gp_has_text(value) ? gp_utf8_prefix(value.text, value.length) == value.length
                                  : value.kind < GP_TEXT;
    }
}

bool gp_record_set_at(gp_record *record, size_t column, gp_value value)
{
    struct owned *owned = (struct owned *)record;
    if (!owned || column >= record->schema->width || !gp_is_cell(value)) {
        return false;
    }
    if (gp_has_text(value)) {
        if (!owned->set_texts) {
            owned->set_texts = calloc(record->schema->width, sizeof(char *));
        }
        char *text = owned->set_texts ? gp_copy_text(value) : NULL;
        if (!text) {
            return false;
        }
        free(owned->set_texts[column]);
        owned->set_texts[column] = text;
        value = gp_span(value.kind == GP_BYTES ? GP_STRING : value.kind, text, value.length);
    }
    owned->values[column] = value;
    return true;
}

static const gp_schema *widened(const gp_schema *schema, gp_value name)
{
    gp_buffer listing = {0};
    bool listed = gp_buffer_append(&listing, schema->listing.text, schema->listing.length) &&
                  gp_list_name(&listing, name);
    const gp_schema *wider = NULL;
    if (listed) {
        wider = schema->open
                    ? gp_new_shape(gp_bytes(listing.data, listing.length), schema->from_header)
                    : gp_schema_of_listing(listing.data, listing.length, false);
    }
    gp_buffer_free(&listing);
    return wider;
}

static void free_arrays(struct owned *owned)
{
    free((void *)owned->set_texts);
    if (owned->values != owned->room) {
        free(owned->values);
    }
    gp_schema_unref(owned->record.schema);
}

static bool add_column(struct owned *owned, gp_value name)
{
    const size_t width = owned->record.schema->width;
    const gp_schema *schema = widened(owned->record.schema, name);
    gp_value *values = calloc(width + 1, sizeof *values);
    char **set_texts = calloc(width + 1, sizeof(char *));
    if (!schema || !values || !set_texts) {
        gp_schema_unref(schema);
        free(values);
        free((void *)set_texts);
        return false;
    }
    for (size_t i = 0; i < width; i++) {
        values[i] = owned->values[i];
        set_texts[i] = owned->set_texts ? owned->set_texts[i] : NULL;
    }
    free_arrays(owned);
    owned->set_texts = set_texts;
    owned->values = values;
    owned->record.values = values;
    owned->record.schema = schema;
    return true;
}

bool gp_record_set(gp_record *record, const char *name, gp_value value)
{
    if (!record || !gp_is_cell(value) || !gp_is_cell(gp_string(name))) {
        return false;
    }
    size_t column = gp_schema_find_exact(record->schema, gp_string(name));
    if (column == GP_NO_COLUMN && add_column((struct owned *)record, gp_string(name))) {
        column = record->schema->width - 1;
    }
    return gp_record_set_at(record, column, value);
}

void gp_record_free(gp_record *record)
{
    struct owned *owned = (struct owned *)record;
    if (!owned) {
        return;
    }
    for (size_t i = 0; owned->set_texts && i < record->schema->width; i++) {
        free(owned->set_texts[i]);
    }
    free_arrays(owned);
    free(owned);
}
