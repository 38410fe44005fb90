#include "lib/record/columns.h"

#include "lib/base/text.h"
#include "lib/json/json.h"

#define NAMES_LISTED 8

static bool fail_unknown(gp_gen *g, const gp_schema *schema, gp_value name)
{
    gp_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < schema->width; i++) {
        if (gp_looks_like_utf16(schema->names[i])) {
            return gp_fail(g, GP_EUSAGE, "no column \"%s\" (" GP_UTF16_HINT ")",
                           gp_excerpt_of(name).text);
        }
        gp_nearest_offer(&nearest, schema->names[i]);
    }
    if (nearest.best.kind != GP_NULL) {
        return gp_fail(g, GP_EUSAGE, "no column \"%s\"%s", gp_excerpt_of(name).text,
                       gp_nearest_hint(&nearest).text);
    }
    gp_buffer names = {0};
    bool listed = gp_buffer_printf(&names, "%s", "");
    for (size_t i = 0; listed && i < gp_min(schema->width, NAMES_LISTED); i++) {
        listed = gp_buffer_printf(&names, "%s%s", i > 0 ? ", " : "",
                                  gp_excerpt_of(schema->names[i]).text);
    }
    gp_fail(g, GP_EUSAGE, "no column \"%s\" (there are: %s%s)", gp_excerpt_of(name).text,
            listed ? names.data : "", schema->width > NAMES_LISTED ? ", ..." : "");
    gp_buffer_free(&names);
    return false;
}

bool gp_find_column(gp_gen *g, const gp_schema *schema, gp_value name, gp_column *column)
{
    size_t index = gp_schema_find_loose(schema, name);
    if (index == GP_AMBIGUOUS) {
        return gp_fail(g, GP_EUSAGE,
                       "more than one column is called \"%s\" (select and rename take positions)",
                       gp_excerpt_of(name).text);
    }
    if (index != GP_NO_COLUMN) {
        *column = (gp_column){.name = schema->open ? name : schema->names[index], .index = index};
        return !schema->open || gp_note_key(g, name, true);
    }
    *column = (gp_column){.name = name, .index = GP_NO_COLUMN};
    return gp_find_path(g, schema, name, &column->path) &&
           (column->path.key || schema->open || fail_unknown(g, schema, name));
}

bool gp_next_piece(gp_value *list, gp_value *piece)
{
    if (list->kind == GP_NULL) {
        return false;
    }
    const char *comma = memchr(list->text, ',', list->length);
    *piece = gp_span(GP_STRING, list->text, comma ? (size_t)(comma - list->text) : list->length);
    *list = comma ? gp_span(GP_STRING, comma + 1, list->length - piece->length - 1) : gp_null();
    return true;
}

size_t gp_count_pieces(gp_words words)
{
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        for (gp_value list = gp_string(words.items[i]), piece; gp_next_piece(&list, &piece);) {
            count++;
        }
    }
    return count;
}

static void release(void *resource)
{
    gp_columns *columns = resource;
    gp_schema_hold(&columns->bound, NULL);
    gp_buffer_free(&columns->room);
    gp_buffer_free(&columns->picked);
}

bool gp_keep_columns(gp_gen *g, gp_columns *columns, gp_words words)
{
    columns->words = words;
    return gp_defer(g, release, columns);
}

/* A list of names must give as many columns in every shape, even where two mean the same. */
static bool was_picked(gp_gen *g, gp_columns *columns, gp_column column)
{
    if (column.index == GP_NO_COLUMN) {
        return gp_is_named_again(g, column.name, &columns->round);
    }
    bool picked = gp_is_picked(columns, column.index);
    if (!picked || !columns->bound->open || columns->by_pattern) {
        return picked;
    }
    for (size_t i = 0; i < columns->count; i++) {
        if (gp_same_text(columns->items[i].name, column.name)) {
            return true;
        }
    }
    return false;
}

static bool pick(gp_gen *g, gp_columns *columns, gp_column column)
{
    if (was_picked(g, columns, column) || !gp_live(g)) {
        return gp_live(g);
    }
    if (!gp_buffer_append(&columns->room, &column, sizeof column)) {
        return gp_fail_memory(g);
    }
    if (column.index != GP_NO_COLUMN) {
        columns->picked.data[column.index] = true;
    }
    columns->items = (const gp_column *)(void *)columns->room.data;
    columns->has_paths |= column.path.key != NULL;
    columns->count++;
    return true;
}

/* Both ends are included, and the range may run backwards. */
static bool pick_range(gp_gen *g, gp_columns *columns, size_t from, size_t to)
{
    const gp_schema *schema = columns->bound;
    columns->by_pattern = true;
    if (gp_max(from, to) >= schema->width && !schema->open) {
        return gp_fail(g, GP_EUSAGE, "no column at that position: they run from 1 to %zu",
                       schema->width);
    }
    if (gp_min(from, to) >= schema->width) {
        return true;
    }
    from = gp_min(from, schema->width - 1);
    to = gp_min(to, schema->width - 1);
    for (size_t index = from;; index = from < to ? index + 1 : index - 1) {
        if (!pick(g, columns, (gp_column){.name = schema->names[index], .index = index})) {
            return false;
        }
        if (index == to) {
            return true;
        }
    }
}

/* Reads a position, counted from 1, as an index. */
static bool take_position(gp_value *text, size_t *index)
{
    size_t position = 0;
    size_t digits = 0;
    for (; digits < text->length && gp_is_digit(text->text[digits]); digits++) {
        position = gp_min(position * 10 + (size_t)(text->text[digits] - '0'), UINT32_MAX);
    }
    *text = gp_span(GP_STRING, text->text + digits, text->length - digits);
    *index = position - 1;
    return digits > 0;
}

static bool is_positions(gp_value piece, size_t *from, size_t *to)
{
    if (!take_position(&piece, from)) {
        return false;
    }
    *to = *from;
    if (piece.length > 0 && piece.text[0] == '-') {
        piece = gp_span(GP_STRING, piece.text + 1, piece.length - 1);
        return take_position(&piece, to) && piece.length == 0;
    }
    return piece.length == 0;
}

static bool pick_named_range(gp_gen *g, gp_columns *columns, gp_value piece, const char *dots)
{
    size_t before = (size_t)(dots - piece.text);
    gp_column from = {0};
    gp_column to = {0};
    columns->by_pattern = true;
    if (!gp_find_column(g, columns->bound, gp_span(GP_STRING, piece.text, before), &from) ||
        !gp_find_column(g, columns->bound, gp_span(GP_STRING, dots + 2, piece.length - before - 2),
                        &to)) {
        return false;
    }
    if (from.index == GP_NO_COLUMN || to.index == GP_NO_COLUMN) {
        return pick(g, columns, from) && pick(g, columns, to);
    }
    return pick_range(g, columns, from.index, to.index);
}

/* `*` is any run of characters and `?` is one. Going back only to the last star is enough. */
static bool glob_matches(gp_value glob, gp_value name)
{
    size_t after_star = GP_NOT_FOUND;
    size_t star_reached = 0;
    size_t at = 0;
    for (size_t seen = 0; seen < name.length;) {
        if (at < glob.length && glob.text[at] == '*') {
            after_star = ++at;
            star_reached = seen;
        } else if (at < glob.length && (glob.text[at] == '?' || glob.text[at] == name.text[seen])) {
            seen++;
            while (glob.text[at] == '?' && seen < name.length &&
                   gp_continues_character(name.text[seen])) {
                seen++;
            }
            at++;
        } else if (after_star != GP_NOT_FOUND) {
            at = after_star;
            seen = ++star_reached;
        } else {
            return false;
        }
    }
    while (at < glob.length && glob.text[at] == '*') {
        at++;
    }
    return at == glob.length;
}

static bool pick_glob(gp_gen *g, gp_columns *columns, gp_value glob)
{
    const gp_schema *schema = columns->bound;
    bool matched = false;
    columns->by_pattern = true;
    for (size_t index = 0; index < schema->width; index++) {
        if (glob_matches(glob, schema->names[index])) {
            matched = true;
            if (!pick(g, columns, (gp_column){.name = schema->names[index], .index = index})) {
                return false;
            }
        }
    }
    if (schema->open) {
        return schema->width == 0 || gp_note_key(g, glob, matched);
    }
    return matched || gp_fail(g, GP_EUSAGE, "no column matches \"%s\"", gp_excerpt_of(glob).text);
}

bool gp_has_pattern(gp_words words)
{
    bool found = false;
    for (size_t i = 0; i < words.count; i++) {
        size_t from;
        size_t to;
        for (gp_value list = gp_string(words.items[i]), piece; gp_next_piece(&list, &piece);) {
            found |= is_positions(gp_trimmed(piece), &from, &to);
        }
        found |= strpbrk(words.items[i], "*?") || strstr(words.items[i], "..");
    }
    return found;
}

static bool pick_name(gp_gen *g, gp_columns *columns, gp_value name)
{
    gp_column column;
    return gp_find_column(g, columns->bound, name, &column) && pick(g, columns, column);
}

static bool is_column(const gp_columns *columns, gp_value name)
{
    return gp_schema_find_loose(columns->bound, name) != GP_NO_COLUMN;
}

/* A column with that very name wins over anything else that the piece could mean. */
static bool pick_piece(gp_gen *g, gp_columns *columns, gp_value untrimmed)
{
    const gp_value piece = gp_trimmed(untrimmed);
    if (piece.length == 0) {
        return true;
    }
    if (is_column(columns, untrimmed)) {
        return pick_name(g, columns, untrimmed);
    }
    if (piece.length < untrimmed.length && is_column(columns, piece)) {
        return pick_name(g, columns, piece);
    }
    size_t from;
    size_t to;
    if (is_positions(piece, &from, &to)) {
        return pick_range(g, columns, from, to);
    }
    const char *dots = memmem(piece.text, piece.length, "..", 2);
    if (dots) {
        return pick_named_range(g, columns, piece, dots);
    }
    if (memchr(piece.text, '*', piece.length) || memchr(piece.text, '?', piece.length)) {
        return pick_glob(g, columns, piece);
    }
    return pick_name(g, columns, piece);
}

static bool pick_word(gp_gen *g, gp_columns *columns, gp_value word)
{
    if (gp_schema_find_exact(columns->bound, word) != GP_NO_COLUMN) {
        return pick_name(g, columns, word);
    }
    for (gp_value piece; gp_next_piece(&word, &piece);) {
        if (!pick_piece(g, columns, piece)) {
            return false;
        }
    }
    return true;
}

bool gp_bind_columns(gp_gen *g, gp_columns *columns, const gp_schema *schema)
{
    gp_schema_hold(&columns->bound, schema);
    columns->count = 0;
    columns->round = 0;
    columns->has_paths = false;
    columns->room.length = 0;
    if (!gp_buffer_reserve(&columns->picked, schema->width)) {
        return gp_fail_memory(g);
    }
    memset(columns->picked.data, false, schema->width);
    for (size_t i = 0; i < columns->words.count; i++) {
        if (!pick_word(g, columns, gp_string(columns->words.items[i]))) {
            return false;
        }
    }
    bool named_none = columns->words.count > 0 && columns->count == 0 && !columns->by_pattern;
    return !named_none || gp_fail(g, GP_EUSAGE, "the list of columns is empty");
}

bool gp_refuse_paths(gp_gen *g, const gp_columns *columns, const gp_record *record)
{
    for (size_t i = 0; columns->has_paths && i < columns->count; i++) {
        const gp_column *column = &columns->items[i];
        if (!column->path.key) {
            continue;
        }
        gp_value root = gp_read_cell(record, column->path.root);
        if (gp_json_follow(root, column->path.steps).kind != GP_INVALID) {
            return gp_fail(g, GP_EUSAGE,
                           "\"%s\" is a part of a column, not a whole one (flatten first)",
                           gp_excerpt_of(column->name).text);
        }
        if (!record->schema->open) {
            return fail_unknown(g, record->schema, column->name);
        }
        gp_read_column(column, record); /* to note the miss */
    }
    return true;
}
