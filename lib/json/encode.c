#include "lib/json/encode.h"

#include "lib/base/text.h"

#include <stdlib.h>

/* A double holds any whole number of so many digits, so no reader will change it. */
#define MOST_WHOLE_DIGITS 15

static inline gp_sixteen bytes_to_escape(gp_sixteen bytes, const void *context)
{
    (void)context;
    return (bytes == '"') | (bytes == '\\') | ((bytes & (signed char)0xE0) == 0);
}

GP_HOT_INLINE unsigned escapes_in(gp_sixteen bytes)
{
    return gp_sixteen_mask(bytes_to_escape(bytes, NULL));
}

static bool needs_escape(char c)
{
    return c == '"' || c == '\\' || (unsigned char)c < ' ';
}

static size_t plain_prefix(const char *text, size_t length)
{
    size_t at = 0;
    for (; at + sizeof(gp_sixteen) <= length; at += sizeof(gp_sixteen)) {
        unsigned found = escapes_in(gp_load_sixteen(text + at));
        if (found != 0) {
            return at + (size_t)__builtin_ctz(found);
        }
    }
    while (at < length && !needs_escape(text[at])) {
        at++;
    }
    return at;
}

static bool append_escape(gp_buffer *out, char c)
{
    static const char meant[] = "\"\\\n\r\t\b\f";
    static const char written[] = "\"\\nrtbf";
    const char *found = memchr(meant, c, sizeof meant - 1);
    return found ? gp_buffer_append(out, (char[]){'\\', written[found - meant]}, 2)
                 : gp_buffer_printf(out, "\\u%04x", (unsigned)c);
}

static GP_NOINLINE bool append_with_escapes(gp_buffer *out, gp_value text)
{
    bool appended = gp_buffer_put(out, '"');
    for (size_t at = 0; appended && at < text.length; at++) {
        size_t plain = plain_prefix(text.text + at, text.length - at);
        appended = gp_buffer_append(out, text.text + at, plain);
        at += plain;
        appended = appended && (at == text.length || append_escape(out, text.text[at]));
    }
    return appended && gp_buffer_put(out, '"');
}

bool gp_append_json_string(gp_buffer *out, gp_value text)
{
    if (GP_UNLIKELY(gp_holds_any(text.text, text.length, bytes_to_escape, NULL))) {
        return append_with_escapes(out, text);
    }
    const size_t length = (size_t)text.length + 2;
    if (!gp_buffer_reserve(out, length)) {
        return false;
    }
    char *start = gp_buffer_end(out);
    start[0] = '"';
    gp_copy_short(start + 1, text.text, text.length);
    start[length - 1] = '"';
    out->length += length;
    return true;
}

/* JSON's grammar, but an exponent needs a point before it: 12e3 is more often a code. */
static bool is_plain_number(gp_value text)
{
    const char *end = text.text + text.length;
    const char *first = text.text + (text.text[0] == '-');
    const char *at = gp_after_digits(first, end);
    if (at == first || at - first > MOST_WHOLE_DIGITS || (*first == '0' && at - first > 1)) {
        return false;
    }
    if (at == end || *at != '.') {
        return at == end;
    }
    first = at + 1;
    at = gp_after_digits(first, end);
    if (at == first || at == end || gp_lower(*at) != 'e') {
        return at > first && at == end;
    }
    first = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
    return first < end && gp_after_digits(first, end) == end;
}

GP_HOT_INLINE bool looks_like_number(gp_value text)
{
    return text.length > 0 && (gp_is_digit(text.text[0]) || text.text[0] == '-') &&
           is_plain_number(text);
}

bool gp_append_json(gp_buffer *out, gp_value value)
{
    if (value.kind == GP_STRING) {
        return gp_append_json_string(out, value);
    }
    gp_spelling room;
    gp_value text = value.kind == GP_NULL ? gp_string("null") : gp_value_text(value, &room);
    bool is_string = value.kind == GP_DATE || value.kind == GP_BYTES ||
                     (value.kind == GP_TEXT && !looks_like_number(text));
    return is_string ? gp_append_json_string(out, text)
                     : gp_buffer_append(out, text.text, text.length);
}

void gp_json_keys_free(gp_json_keys *keys)
{
    gp_schema_hold(&keys->shape, NULL);
    gp_buffer_free(&keys->text);
    gp_buffer_free(&keys->ends);
}

/* A suffix that no name has; and no other column's either, since each name counts its own repeats.
 */
static bool spell_key(const gp_schema *shape, size_t column, uint32_t *repeats, gp_buffer *key)
{
    gp_value name = shape->names[column];
    bool unnamed = name.length == 0 && !shape->open;
    uint32_t *count = &repeats[unnamed ? column : gp_schema_find_first(shape, name)];
    do {
        key->length = 0;
        bool spelled = unnamed ? gp_buffer_printf(key, "c%zu", column + 1)
                               : gp_buffer_append(key, name.text, name.length);
        if (!spelled || (++*count > 1 && !gp_buffer_printf(key, "_%u", *count))) {
            return false;
        }
    } while ((unnamed || *count > 1) &&
             gp_schema_find_exact(shape, gp_bytes(key->data, key->length)) != GP_NO_COLUMN);
    return true;
}

static bool add_end(gp_json_keys *keys)
{
    return gp_buffer_append(&keys->ends, &(uint32_t){(uint32_t)keys->text.length},
                            sizeof(uint32_t));
}

static bool add_key(gp_json_keys *keys, gp_value name)
{
    return gp_buffer_put(&keys->text, keys->text.length == 0 ? '{' : ',') &&
           gp_append_json_string(&keys->text, name) && gp_buffer_put(&keys->text, ':') &&
           add_end(keys);
}

/* For names that may be repeated or missing. */
static bool add_spelled_keys(gp_json_keys *keys, const gp_schema *shape)
{
    uint32_t *repeats = calloc(shape->width + 1, sizeof *repeats);
    gp_buffer key = {0};
    bool added = repeats != NULL;
    for (size_t i = 0; added && i < shape->width; i++) {
        added = spell_key(shape, i, repeats, &key) && add_key(keys, gp_bytes(key.data, key.length));
    }
    free(repeats);
    gp_buffer_free(&key);
    return added;
}

static GP_NOINLINE bool make_keys(gp_json_keys *keys, const gp_schema *shape)
{
    keys->text.length = 0;
    keys->ends.length = 0;
    bool made = add_end(keys);
    if (shape->open && !shape->has_repeats) {
        for (size_t i = 0; made && i < shape->width; i++) {
            made = add_key(keys, shape->names[i]);
        }
    } else {
        made = made && add_spelled_keys(keys, shape);
    }
    gp_schema_hold(&keys->shape, made ? shape : NULL);
    return made;
}

/* Copies a cell that is followed by padding, and tells whether JSON would escape any of it. */
GP_HOT_INLINE bool copy_finding_escapes(char *out, gp_value cell)
{
    unsigned found = 0;
    for (size_t at = 0;; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(cell.text + at);
        memcpy(out + at, &bytes, sizeof bytes);
        if (cell.length - at <= sizeof bytes) {
            return (found | (escapes_in(bytes) & ((1U << (cell.length - at)) - 1))) != 0;
        }
        found |= escapes_in(bytes);
    }
}

/* Most cells are bare, and go across with one copy. False leaves the cell to the general way. */
GP_HOT_INLINE bool append_bare_cell(gp_buffer *out, const gp_row *row, size_t column)
{
    gp_value cell = gp_row_span(row, column, 1);
    if (cell.length == 0 || cell.text[0] == row->quote ||
        !gp_buffer_reserve(out, cell.length + 2)) {
        return false;
    }
    size_t quotes = !looks_like_number(cell);
    char *start = gp_buffer_end(out);
    *start = '"';
    if (copy_finding_escapes(start + quotes, cell)) {
        return false;
    }
    start[quotes + cell.length] = '"';
    out->length += cell.length + 2 * quotes;
    return true;
}

GP_HOT_INLINE bool append_key(gp_buffer *out, const gp_json_keys *keys, size_t column)
{
    const uint32_t *ends = (const uint32_t *)(void *)keys->ends.data + column;
    size_t length = ends[1] - ends[0];
    if (length > 32 || !gp_buffer_reserve(out, length)) {
        return gp_buffer_append(out, keys->text.data + ends[0], length);
    }
    memcpy(gp_buffer_end(out), keys->text.data + ends[0], 32); /* both are padded */
    out->length += length;
    return true;
}

static bool append_cell(gp_buffer *out, gp_value cell, bool as_string)
{
    gp_spelling room;
    return as_string && cell.kind != GP_NULL
               ? gp_append_json_string(out, gp_value_text(cell, &room))
               : gp_append_json(out, cell);
}

bool gp_append_json_record(gp_buffer *out, const gp_record *record, gp_json_keys *keys,
                           const gp_columns *strings)
{
    const size_t width = record->schema->width;
    if (keys->shape != record->schema && !make_keys(keys, record->schema)) {
        return false;
    }
    for (size_t column = 0; column < width;) {
        gp_stretch stretch = gp_stretch_at(record, column);
        for (size_t i = stretch.first; i < stretch.first + stretch.count; i++, column++) {
            bool as_string = strings && gp_is_picked(strings, column);
            if (!append_key(out, keys, column)) {
                return false;
            }
            if (stretch.row && !as_string && append_bare_cell(out, stretch.row, i)) {
                continue;
            }
            if (!append_cell(out, stretch.row ? gp_row_cell(stretch.row, i) : stretch.value,
                             as_string)) {
                return false;
            }
        }
    }
    return (width > 0 || gp_buffer_put(out, '{')) && gp_buffer_put(out, '}');
}
