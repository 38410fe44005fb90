/* Schemas, from the inside. */
#ifndef GP_SCHEMA_H
#define GP_SCHEMA_H

#include "lib/base/buffer.h"
#include "lib/genpipe/record.h"
#include "lib/simd/short.h"

#define GP_MAX_COLUMNS 100000
#define GP_AMBIGUOUS (SIZE_MAX - 1)

/* An open stream announces an open schema with no names. Each of its records then has an open
 * schema of its own, its shape, and records of one shape usually share it. */
struct gp_schema {
    atomic_uint references;
    bool open;
    bool from_header; /* a shape whose names match loosely, as those of a fixed schema do */
    bool has_repeats; /* some name is there more than once */
    size_t width;
    gp_value listing; /* all the names, as gp_list_name wrote them */
    uint32_t *table;  /* a column + 1, or 0: by a name's look, else by its hash */
    size_t table_mask;
    _Atomic(const gp_schema *) folded; /* the same names, in one letter case and normal form */
    gp_value names[];
};

/* Appends a name to a listing, from which a schema is made. The first leaves its text to be filled
 * in, and returns where that goes; NULL if memory ran out. */
GP_HOT_INLINE char *gp_list_blank_name(gp_buffer *listing, size_t length)
{
    uint32_t counted = (uint32_t)length;
    if (counted != length || !gp_buffer_reserve(listing, sizeof counted + length + 1)) {
        return NULL;
    }
    char *text = gp_buffer_end(listing) + sizeof counted;
    memcpy(text - sizeof counted, &counted, sizeof counted);
    text[length] = '\0';
    listing->length += sizeof counted + length + 1;
    return text;
}

GP_HOT_INLINE bool gp_list_name(gp_buffer *listing, gp_value name)
{
    char *text = gp_list_blank_name(listing, name.length);
    if (text) {
        gp_copy_short(text, name.text, name.length);
    }
    return text != NULL;
}

/* Appends the names of a schema's columns, from `first` to before `end`. */
static inline bool gp_list_names(gp_buffer *listing, const gp_schema *schema, size_t first,
                                 size_t end)
{
    if (first == end) {
        return true;
    }
    const char *start = schema->names[first].text - sizeof(uint32_t);
    const gp_value last = schema->names[end - 1];
    return gp_buffer_append(listing, start, (size_t)(last.text + last.length + 1 - start));
}

const gp_schema *gp_schema_of_listing(const char *listing, size_t length, bool open);

/* An open schema. */
const gp_schema *gp_new_shape(gp_value listing, bool from_header);

/* Far cheaper than a hash, and enough to tell most names of a header apart. */
static inline size_t gp_look_of(gp_value name)
{
    const unsigned char *text = (const unsigned char *)name.text;
    return name.length > 0 ? name.length * 29 + text[0] * 5U + text[name.length - 1] : 0;
}

GP_HOT_INLINE bool gp_is_called(const gp_schema *schema, size_t column, gp_value name)
{
    gp_value own = schema->names[column];
    return own.length == name.length && gp_same_short(own.text, name.text, name.length);
}

/* The one column with that name, if it is quick to find; else GP_NO_COLUMN. */
GP_HOT_INLINE size_t gp_guess_column(const gp_schema *schema, gp_value name)
{
    size_t guess = (size_t)schema->table[gp_look_of(name) & schema->table_mask] - 1;
    return guess < schema->width && gp_is_called(schema, guess, name) ? guess : GP_NO_COLUMN;
}

/* These return a column, GP_NO_COLUMN or GP_AMBIGUOUS. JSON keys never match loosely. */
size_t gp_schema_find_exact(const gp_schema *schema, gp_value name);
size_t gp_schema_find_loose(const gp_schema *schema, gp_value name);

/* The first of the columns with that name, or GP_NO_COLUMN. */
size_t gp_schema_find_first(const gp_schema *schema, gp_value name);

static inline bool gp_schema_lists(const gp_schema *schema, const char *listing, size_t length)
{
    return schema->listing.length == length &&
           (length == 0 || memcmp(schema->listing.text, listing, length) == 0);
}

bool gp_same_names(const gp_schema *a, const gp_schema *b);

/* The bytes that it takes; 0 for NULL. */
size_t gp_schema_size(const gp_schema *schema);

/* Replaces the reference in *held by one to the schema, which may be NULL. */
void gp_schema_hold(const gp_schema **held, const gp_schema *schema);

/* The shapes met lately, so that most records of an open stream allocate nothing. */
typedef struct gp_shapes {
    const gp_schema *recent[64];
    size_t size; /* of them all, in bytes */
} gp_shapes;

/* The open schema with that listing, borrowed until the next call. NULL if memory ran out. */
const gp_schema *gp_shape_of(gp_shapes *shapes, const char *listing, size_t length,
                             bool from_header);
void gp_shapes_free(gp_shapes *shapes);

#endif
