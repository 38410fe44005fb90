/* Keys: cells as bytes, so that tables and sorters need know nothing of records. No key is the
 * start of another one made the same way, so keys can be joined end to end. */
#ifndef GP_KEYS_H
#define GP_KEYS_H

#include "lib/base/eight.h"
#include "lib/record/columns.h"
#include "lib/simd/short.h"

/* ---- For grouping: equal if the cells have the same text. Null is "". ---- */

/* Prepares and binds the columns of a key, which must be the same for records of every shape. */
bool gp_keep_key_columns(gp_gen *g, gp_columns *columns, gp_words words, const gp_schema *schema);

/* A cell is its length in one byte, or this and the length in four; then its text. */
#define GP_LONG_KEY_CELL UINT8_MAX

static inline size_t gp_key_cell_size(gp_value text)
{
    return 1 + (text.length >= GP_LONG_KEY_CELL ? sizeof text.length : 0) + text.length;
}

GP_HOT_INLINE void gp_write_key_cell(char *out, gp_value text)
{
    if (GP_LIKELY(text.length < GP_LONG_KEY_CELL)) {
        *out++ = (char)text.length;
    } else {
        *out++ = (char)GP_LONG_KEY_CELL;
        out = mempcpy(out, &text.length, sizeof text.length);
    }
    gp_copy_short(out, text.text, text.length);
}

/* These return false if memory ran out. */
GP_HOT_INLINE bool gp_append_key_text(gp_buffer *key, gp_value text)
{
    const size_t size = gp_key_cell_size(text);
    if (!gp_buffer_reserve(key, size)) {
        return false;
    }
    char *out = gp_buffer_end(key);
    key->length += size;
    gp_write_key_cell(out, text);
    return true;
}

bool gp_append_spelled_key_cell(gp_buffer *key, gp_value cell);

GP_HOT_INLINE bool gp_append_key_cell(gp_buffer *key, gp_value cell)
{
    return GP_LIKELY(gp_has_text(cell)) ? gp_append_key_text(key, cell)
                                        : gp_append_spelled_key_cell(key, cell);
}

GP_HOT_INLINE bool gp_append_key(gp_buffer *key, const gp_columns *columns, const gp_record *record)
{
    bool appended = true;
    for (size_t i = 0; appended && i < columns->count; i++) {
        appended = gp_append_key_cell(key, gp_read_column(&columns->items[i], record));
    }
    return appended;
}

/* Every cell, and in an open stream the names too. */
bool gp_append_whole_key(gp_buffer *key, const gp_record *record);

/* Takes the next cell off the front of a key: untyped text, or null if it is empty. */
static inline gp_value gp_take_key_cell(gp_value *key)
{
    const char *at = key->text;
    uint32_t length = (unsigned char)*at++;
    if (GP_UNLIKELY(length == GP_LONG_KEY_CELL)) {
        memcpy(&length, at, sizeof length);
        at += sizeof length;
    }
    *key = gp_bytes(at + length, key->length - (size_t)(at + length - key->text));
    return length > 0 ? gp_span(GP_TEXT, at, length) : gp_null();
}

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

/* Appends the cell's place. If it has none in that order, sets *problem to why, as the rest of a
 * message, and appends nothing. False if memory ran out. */
bool gp_append_order(gp_buffer *key, gp_value cell, gp_order order, const char **problem);

/* Whether the place that starts there is an empty cell's. */
bool gp_is_empty_place(const char *place);

/* Eight bytes that order as the number does. */
static inline bool gp_append_sequence(gp_buffer *key, uint64_t number)
{
    char bytes[sizeof number];
    gp_write_sequence(bytes, number);
    return gp_buffer_append(key, bytes, sizeof bytes);
}

#endif
