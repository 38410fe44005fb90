/* Keys: cells as bytes, so that tables and sorters need know nothing of records. No key is the
 * start of another one made the same way, so keys can be joined end to end. */
#ifndef GP_KEYS_H
#define GP_KEYS_H

#include "lib/record/columns.h"
#include "lib/simd/short.h"

/* ---- For grouping: equal if the cells have the same text. Null is "". ---- */

/* Prepares and binds the columns of a key, which must be the same for records of every shape. */
bool gp_keep_key_columns(gp_gen *g, gp_columns *columns, gp_words words, const gp_schema *schema);

bool gp_append_long_key_cell(gp_buffer *key, gp_value cell);

/* These return false if memory ran out. */
GP_HOT_INLINE bool gp_append_key_cell(gp_buffer *key, gp_value cell)
{
    if (GP_UNLIKELY(!gp_has_text(cell) || cell.length >= UINT8_MAX)) {
        return gp_append_long_key_cell(key, cell);
    }
    if (!gp_buffer_reserve(key, 1 + cell.length)) {
        return false;
    }
    char *out = gp_buffer_end(key);
    out[0] = (char)cell.length;
    gp_copy_short(out + 1, cell.text, cell.length);
    key->length += 1 + cell.length;
    return true;
}

GP_HOT_INLINE bool gp_append_key(gp_buffer *key, const gp_columns *columns, const gp_record *record)
{
    bool appended = true;
    for (size_t i = 0; appended && i < columns->count; i++) {
        appended = gp_append_key_cell(key, gp_read_column(&columns->items[i], record));
    }
    return appended;
}

/* Takes the next cell off the front of a key: untyped text, or null if it is empty. */
gp_value gp_take_key_cell(gp_value *key);

/* ---- For ordering: bytes in memcmp's order are cells in sort's ---- */

typedef enum gp_collation {
    GP_COLLATE_ANY,    /* numbers, then text, then empty cells */
    GP_COLLATE_NUMBER, /* text is a record error */
    GP_COLLATE_TEXT
} gp_collation;

typedef struct gp_order {
    gp_collation collation;
    bool descending; /* within numbers and within text */
} gp_order;

/* Why the cell has no place in that order, as the rest of a message, or NULL. */
const char *gp_why_unordered(gp_value cell, gp_collation collation);

/* Appends the cell's place, or sets *problem as above and appends nothing. False if memory ran
 * out. */
bool gp_append_order(gp_buffer *key, gp_value cell, gp_order order, const char **problem);

/* Whether the place that starts there is an empty cell's. */
bool gp_is_empty_place(const char *place);

/* Eight bytes that order as the number does. */
bool gp_append_sequence(gp_buffer *key, uint64_t number);
void gp_write_sequence(char *bytes, uint64_t number);
uint64_t gp_read_sequence(const char *bytes);

#endif
