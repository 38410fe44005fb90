#include "lib/record/keys.h"

#include "lib/base/text.h"
#include "lib/value/number.h"
#include "lib/value/order.h"

bool gp_keep_key_columns(gp_gen *g, gp_columns *columns, gp_words words, const gp_schema *schema)
{
    if (!gp_keep_columns(g, columns, words) || !gp_bind_columns(g, columns, schema)) {
        return false;
    }
    return !(schema->open && columns->by_pattern) ||
           gp_fail(g, GP_EUSAGE,
                   "these records have no fixed columns, so keys must be given by name");
}

bool gp_append_spelled_key_cell(gp_buffer *key, gp_value cell)
{
    gp_spelling room;
    return gp_append_key_text(key, gp_value_text(cell, &room));
}

/* A row of short cells with no quotes is its own key, once lengths stand for its delimiters. False,
 * with nothing appended, for any other. */
static bool append_plain_row(gp_buffer *key, const gp_row *row, size_t width)
{
    const gp_value text = gp_row_span(row, 0, width);
    if (row->kinds || memchr(text.text, row->quote, text.length) ||
        !gp_buffer_reserve(key, 1 + text.length)) {
        return false;
    }
    const uint32_t *restrict bounds = row->bounds;
    char *restrict out = gp_buffer_end(key);
    memcpy(out + 1, text.text, text.length);
    for (size_t i = 0; i < width; i++) {
        const uint32_t length = bounds[i + 1] - bounds[i] - 1;
        if (length >= GP_LONG_KEY_CELL) {
            return false;
        }
        out[bounds[i] - bounds[0]] = (char)length;
    }
    key->length += 1 + text.length;
    return true;
}

bool gp_append_whole_key(gp_buffer *key, const gp_record *record)
{
    const gp_schema *schema = record->schema;
    bool appended = gp_append_key_text(key, schema->open ? schema->listing : gp_bytes("", 0));
    if (appended && record->form == GP_FORM_ROW && schema->width > 0 &&
        append_plain_row(key, &record->row, schema->width)) {
        return true;
    }
    for (size_t i = 0; appended && i < schema->width; i++) {
        appended = gp_append_key_cell(key, gp_read_cell(record, i));
    }
    return appended;
}

/* The first byte of a cell's place. Descending order swaps the first and the third. */
enum {
    NEGATIVE = 1,
    ZERO,
    POSITIVE,
    TEXT,
    EMPTY
};

#define SMALL_MAGNITUDE 120

static void invert_from(gp_buffer *key, size_t start)
{
    for (size_t i = start; i < key->length; i++) {
        key->data[i] = (char)~key->data[i];
    }
}

/* One byte, or a lowest or highest byte and then eight. */
static bool append_magnitude(gp_buffer *key, int64_t magnitude)
{
    if (GP_LIKELY(magnitude >= -SMALL_MAGNITUDE && magnitude <= SMALL_MAGNITUDE)) {
        return gp_buffer_put(key, (char)(128 + magnitude));
    }
    return gp_buffer_put(key, (char)(magnitude < 0 ? 0 : UINT8_MAX)) &&
           gp_append_sequence(key, (uint64_t)magnitude);
}

/* The sign; how many digits stand before the point; then two digits a byte, doubled, plus one
 * wherever more follow. */
static bool append_number(gp_buffer *key, gp_value number, bool descending)
{
    gp_spelling room;
    gp_digits digits = gp_digits_of(number, &room);
    bool inverted = digits.negative != descending;
    if (digits.count == 0) {
        return gp_buffer_put(key, ZERO);
    }
    size_t start = key->length + 1;
    if (!gp_buffer_put(key, inverted ? NEGATIVE : POSITIVE) ||
        !append_magnitude(key, (int64_t)digits.count + digits.exponent) ||
        !gp_buffer_reserve(key, digits.count / 2 + 1)) {
        return false;
    }
    char *out = gp_buffer_end(key);
    char *last_nonzero = out;
    for (size_t i = 0; i < digits.count; i += 2, out++) {
        int pair = 10 * gp_digit_at(&digits, i) + gp_digit_at(&digits, i + 1);
        *out = (char)(2 * pair + 1);
        last_nonzero = pair != 0 ? out : last_nonzero;
    }
    *last_nonzero = (char)(*last_nonzero - 1);
    key->length = (size_t)(last_nonzero + 1 - key->data);
    if (inverted) {
        invert_from(key, start);
    }
    return true;
}

/* Adding one to each byte leaves zero free to end it. UTF-8 has no byte 0xFF. */
static bool append_text(gp_buffer *key, gp_value text, bool descending)
{
    if (!gp_buffer_reserve(key, text.length + 2)) {
        return false;
    }
    const unsigned char flip = descending ? UINT8_MAX : 0;
    char *restrict out = gp_buffer_end(key);
    *out++ = TEXT;
    for (size_t i = 0; i < text.length; i++) {
        out[i] = (char)((text.text[i] + 1) ^ flip);
    }
    out[text.length] = (char)flip;
    key->length += text.length + 2;
    return true;
}

static const char *why_text_is_unordered(gp_value cell, gp_collation collation)
{
    if (collation == GP_COLLATE_TEXT) {
        return NULL;
    }
    const char *why = gp_has_text(cell) ? gp_why_not_ordered_as_text(cell) : NULL;
    return why || collation == GP_COLLATE_ANY ? why : "not a number";
}

bool gp_append_order(gp_buffer *key, gp_value cell, gp_order order, const char **problem)
{
    gp_value number = order.collation == GP_COLLATE_TEXT ? gp_invalid() : gp_to_number(cell);
    *problem = NULL;
    if (number.kind == GP_NULL || gp_is_empty(cell)) {
        return gp_buffer_put(key, EMPTY);
    }
    if (number.kind != GP_INVALID) {
        return append_number(key, number, order.descending);
    }
    gp_spelling room;
    *problem = why_text_is_unordered(cell, order.collation);
    return *problem || append_text(key, gp_value_text(cell, &room), order.descending);
}

bool gp_is_empty_place(const char *place)
{
    return *place == EMPTY;
}
