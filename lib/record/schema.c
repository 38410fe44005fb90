#include "lib/record/schema.h"

#include "lib/base/text.h"

#include <stdlib.h>
#include <utf8proc.h>
#include <xxhash.h>

#define DUPLICATED UINT32_C(0x80000000)
#define FEWEST_SLOTS 128

/* No budget pays for a schema, so beside the shape in hand only this much is remembered. */
#define SHAPES_SIZE (256 * GP_KIB)

static gp_value next_listed(const char **at)
{
    uint32_t length;
    memcpy(&length, *at, sizeof length);
    const char *text = *at + sizeof length;
    *at = text + length + 1;
    return gp_span(GP_STRING, text, length);
}

GP_HOT_INLINE bool ends_search(const gp_schema *schema, uint32_t slot, gp_value name)
{
    return slot == 0 || gp_is_called(schema, (slot & ~DUPLICATED) - 1, name);
}

/* The schema's address seeds the hash, so that a header cannot be made to collide. */
static GP_NOINLINE uint32_t *slot_by_hash(const gp_schema *schema, gp_value name)
{
    size_t at = XXH3_64bits_withSeed(name.text, name.length, (uintptr_t)schema);
    while (!ends_search(schema, schema->table[at & schema->table_mask], name)) {
        at++;
    }
    return &schema->table[at & schema->table_mask];
}

/* The slot that holds the name, or the free one where it belongs. This is not a gp_table, because a
 * schema is one allocation that belongs to no run, and an open stream may make one per record. */
GP_HOT_INLINE uint32_t *slot_for(const gp_schema *schema, gp_value name)
{
    uint32_t *slot = &schema->table[gp_look_of(name) & schema->table_mask];
    return GP_LIKELY(ends_search(schema, *slot, name)) ? slot : slot_by_hash(schema, name);
}

const gp_schema *gp_schema_of_listing(const char *listing, size_t length, bool open)
{
    size_t width = 0;
    for (const char *at = listing; length > 0 && at < listing + length; width++) {
        next_listed(&at);
    }
    size_t slots = FEWEST_SLOTS;
    while (slots < 2 * width) {
        slots *= 2;
    }
    gp_schema *schema =
        malloc(sizeof *schema + width * sizeof(gp_value) + slots * sizeof(uint32_t) + length);
    if (!schema) {
        return NULL;
    }
    *schema = (gp_schema){.references = 1, .open = open, .width = width};
    schema->table = (uint32_t *)(schema->names + width);
    schema->table_mask = slots - 1;
    memset(schema->table, 0, slots * sizeof(uint32_t));
    char *copy = (char *)(schema->table + slots);
    if (length > 0) {
        memcpy(copy, listing, length);
    }
    schema->listing = gp_bytes(copy, length);
    const char *at = copy;
    for (size_t column = 0; column < width; column++) {
        gp_value name = next_listed(&at);
        uint32_t *slot = slot_for(schema, name);
        schema->names[column] = name;
        schema->has_repeats |= *slot != 0;
        *slot = *slot != 0 ? *slot | DUPLICATED : (uint32_t)column + 1;
    }
    return schema;
}

const gp_schema *gp_new_shape(gp_value listing, bool from_header)
{
    gp_schema *shape = (gp_schema *)gp_schema_of_listing(listing.text, listing.length, true);
    if (shape) {
        shape->from_header = from_header;
    }
    return shape;
}

const gp_schema *gp_schema_new(const char *const *names, size_t count)
{
    gp_buffer listing = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++) {
        listed = gp_list_name(&listing, gp_string(names[i]));
    }
    const gp_schema *schema =
        listed ? gp_schema_of_listing(listing.data, listing.length, false) : NULL;
    gp_buffer_free(&listing);
    return schema;
}

const gp_schema *gp_schema_ref(const gp_schema *schema)
{
    if (schema) {
        atomic_fetch_add(&((gp_schema *)schema)->references, 1);
    }
    return schema;
}

void gp_schema_unref(const gp_schema *schema)
{
    gp_schema *counted = (gp_schema *)schema;
    if (counted && atomic_fetch_sub(&counted->references, 1) == 1) {
        gp_schema_unref(atomic_load(&counted->folded));
        free(counted);
    }
}

void gp_schema_hold(const gp_schema **held, const gp_schema *schema)
{
    if (schema != *held) {
        gp_schema_ref(schema);
        gp_schema_unref(*held);
        *held = schema;
    }
}

/* The listing is the last part of its allocation. */
size_t gp_schema_size(const gp_schema *schema)
{
    if (!schema) {
        return 0;
    }
    return (size_t)(schema->listing.text - (const char *)schema) + schema->listing.length;
}

size_t gp_schema_width(const gp_schema *schema)
{
    return schema->width;
}

gp_value gp_schema_name(const gp_schema *schema, size_t column)
{
    return column < schema->width ? schema->names[column] : gp_null();
}

bool gp_schema_is_open(const gp_schema *schema)
{
    return schema->open;
}

bool gp_same_names(const gp_schema *a, const gp_schema *b)
{
    return a == b || gp_same_text(a->listing, b->listing);
}

size_t gp_schema_find_exact(const gp_schema *schema, gp_value name)
{
    uint32_t slot = *slot_for(schema, name);
    if (slot == 0) {
        return GP_NO_COLUMN;
    }
    return slot & DUPLICATED ? GP_AMBIGUOUS : slot - 1;
}

size_t gp_schema_find_first(const gp_schema *schema, gp_value name)
{
    uint32_t slot = *slot_for(schema, name);
    return slot == 0 ? GP_NO_COLUMN : (slot & ~DUPLICATED) - 1;
}

/* The name in one letter case and normal form. The caller frees its text; null if it has none. */
static gp_value folded(gp_value name)
{
    name = gp_trimmed(name);
    utf8proc_uint8_t *text = NULL;
    utf8proc_option_t normal_form = gp_has_too_many_marks(name) ? 0 : UTF8PROC_DECOMPOSE;
    utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)name.text, name.length, &text,
                                           normal_form | UTF8PROC_CASEFOLD);
    return length < 0 ? gp_null() : gp_span(GP_STRING, (const char *)text, (size_t)length);
}

static const gp_schema *fold_names(const gp_schema *schema)
{
    gp_buffer listing = {0};
    bool listed = true;
    for (size_t column = 0; listed && column < schema->width; column++) {
        gp_value name = folded(schema->names[column]);
        listed = name.text && gp_list_name(&listing, name);
        free(name.pointer);
    }
    const gp_schema *made =
        listed ? gp_schema_of_listing(listing.data, listing.length, false) : NULL;
    gp_buffer_free(&listing);
    return made;
}

/* Made when first needed. Two threads may race to make it. */
static const gp_schema *folded_schema(const gp_schema *schema)
{
    const gp_schema *known = atomic_load(&schema->folded);
    const gp_schema *made = known ? NULL : fold_names(schema);
    if (made && atomic_compare_exchange_strong(&((gp_schema *)schema)->folded, &known, made)) {
        return made;
    }
    gp_schema_unref(made);
    return known;
}

static GP_NOINLINE size_t find_folded(const gp_schema *schema, gp_value name)
{
    const gp_schema *names = folded_schema(schema);
    gp_value wanted = folded(name);
    size_t found = names && wanted.text ? gp_schema_find_exact(names, wanted) : GP_NO_COLUMN;
    free(wanted.pointer);
    return found;
}

size_t gp_schema_find_loose(const gp_schema *schema, gp_value name)
{
    size_t found = gp_schema_find_exact(schema, name);
    bool is_final = found != GP_NO_COLUMN || (schema->open && !schema->from_header);
    return is_final ? found : find_folded(schema, name);
}

size_t gp_schema_find(const gp_schema *schema, const char *name)
{
    size_t column = gp_schema_find_loose(schema, gp_string(name));
    return column == GP_AMBIGUOUS ? GP_NO_COLUMN : column;
}

static void replace_shape(gp_shapes *shapes, const gp_schema **slot, gp_value listing,
                          bool from_header)
{
    shapes->size -= gp_schema_size(*slot);
    gp_schema_hold(slot, NULL);
    if (shapes->size > SHAPES_SIZE) {
        gp_shapes_free(shapes);
    }
    *slot = gp_new_shape(listing, from_header);
    shapes->size += gp_schema_size(*slot);
}

const gp_schema *gp_shape_of(gp_shapes *shapes, const char *listing, size_t length,
                             bool from_header)
{
    const gp_schema **slot =
        &shapes->recent[XXH3_64bits(listing, length) % GP_COUNT(shapes->recent)];
    if (!*slot || !gp_schema_lists(*slot, listing, length) || (*slot)->from_header != from_header) {
        replace_shape(shapes, slot, gp_bytes(listing, length), from_header);
    }
    return *slot;
}

void gp_shapes_free(gp_shapes *shapes)
{
    for (size_t i = 0; i < GP_COUNT(shapes->recent); i++) {
        gp_schema_hold(&shapes->recent[i], NULL);
    }
    shapes->size = 0;
}
