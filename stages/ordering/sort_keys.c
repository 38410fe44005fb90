#include "stages/ordering/sort_keys.h"

#include "lib/base/text.h"

/* Takes the suffixes off, from the right, until what is left is a column or has none. */
static gp_value take_suffixes(gp_value piece, const gp_schema *schema, gp_order *order)
{
    const char *colon;
    while (gp_schema_find_exact(schema, piece) == GP_NO_COLUMN &&
           (colon = memrchr(piece.text, ':', piece.length))) {
        size_t before = (size_t)(colon - piece.text);
        gp_value suffix = gp_trimmed(gp_span(GP_STRING, colon + 1, piece.length - before - 1));
        if (gp_is_word(suffix, "desc") || gp_is_word(suffix, "asc")) {
            order->descending = gp_is_word(suffix, "desc");
        } else if (gp_is_word(suffix, "num") || gp_is_word(suffix, "text")) {
            order->collation = gp_is_word(suffix, "num") ? GP_COLLATE_NUMBER : GP_COLLATE_TEXT;
        } else {
            break;
        }
        piece.length = (uint32_t)before;
    }
    return piece;
}

static bool add_key(gp_gen *g, gp_sort_keys *keys, gp_value name, gp_order order,
                    const gp_schema *schema)
{
    gp_sort_key *key = &keys->items[keys->count++];
    key->order = order;
    key->name = gp_arena_copy(&keys->names, name.text, name.length);
    return (key->name || gp_fail_memory(g)) &&
           gp_keep_columns(g, &key->columns, (gp_words){&key->name, 1}) &&
           gp_bind_columns(g, &key->columns, schema);
}

static bool add_word(gp_gen *g, gp_sort_keys *keys, gp_value word, gp_order usual,
                     const gp_schema *schema)
{
    gp_order order = usual;
    gp_value whole = take_suffixes(word, schema, &order);
    if (gp_schema_find_exact(schema, whole) != GP_NO_COLUMN) {
        return add_key(g, keys, whole, order, schema);
    }
    for (gp_value piece; gp_next_piece(&word, &piece);) {
        order = usual;
        piece = take_suffixes(piece, schema, &order);
        if (!add_key(g, keys, piece, order, schema)) {
            return false;
        }
    }
    return true;
}

bool gp_keep_sort_keys(gp_gen *g, gp_sort_keys *keys, gp_words words, bool descending,
                       const gp_schema *schema)
{
    keys->items = gp_alloc(g, gp_count_pieces(words), sizeof *keys->items);
    bool ready = keys->items && gp_keep_arena(g, &keys->names);
    for (size_t i = 0; ready && i < words.count; i++) {
        ready = add_word(g, keys, gp_string(words.items[i]), (gp_order){.descending = descending},
                         schema);
    }
    return ready;
}

bool gp_append_sort_key(gp_gen *g, gp_sort_keys *keys, const gp_record *record, gp_buffer *out)
{
    keys->met_empty = false;
    for (gp_sort_key *key = keys->items; key < keys->items + keys->count; key++) {
        if (!gp_fit_columns(g, &key->columns, record)) {
            return false;
        }
        keys->met_empty |= key->columns.count == 0;
        for (size_t i = 0; i < key->columns.count; i++) {
            const gp_column *column = &key->columns.items[i];
            gp_value cell = gp_read_column(column, record);
            const size_t start = out->length;
            const char *problem;
            if (!gp_append_order(out, cell, key->order, &problem)) {
                return gp_fail_memory(g);
            }
            if (GP_UNLIKELY(problem)) {
                gp_reject(g, record, "%s is \"%s\", %s", gp_excerpt_of(column->name).text,
                          gp_excerpt_of(cell).text, problem);
                return false;
            }
            keys->met_empty |= gp_is_empty_place(out->data + start);
        }
    }
    /* A glob may pick more cells of one shape than of another, and no key may start another. */
    return !record->schema->open || gp_buffer_put(out, '\0') || gp_fail_memory(g);
}
