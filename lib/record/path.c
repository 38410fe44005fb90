#include "lib/record/path.h"

#include "lib/json/json.h"
#include "lib/record/sightings.h"

#include <search.h>
#include <stdlib.h>

/* What one generator keeps for a name, from one shape to the next. */
struct gp_key {
    gp_value name; /* the sighting's */
    gp_gen *g;
    gp_sighting *sighting;
    gp_buffer room; /* for a string with escapes */
    uint64_t last_round;
};

/* All of one generator's. */
struct keys {
    void *tree;
    uint64_t rounds;
};

static void free_key(void *resource)
{
    struct gp_key *key = resource;
    gp_buffer_free(&key->room);
    free(key);
}

static void free_keys(void *keys)
{
    tdestroy(((struct keys *)keys)->tree, free_key);
    free(keys);
}

/* These two return NULL after failing g. */
static struct keys *keys_of(gp_gen *g)
{
    for (gp_attachment **link = &g->attachments; *link; link = &(*link)->next) {
        gp_attachment *each = *link;
        if (each->kind == GP_AT_END && each->release == free_keys) {
            /* To the front, since a stage may go on attaching things for each name. */
            *link = each->next;
            each->next = g->attachments;
            g->attachments = each;
            return each->resource;
        }
    }
    struct keys *keys = calloc(1, sizeof *keys);
    if (!keys) {
        gp_fail_memory(g);
        return NULL;
    }
    return gp_defer(g, free_keys, keys) ? keys : NULL;
}

static int compare_names(const void *a, const void *b)
{
    const gp_value *left = a;
    const gp_value *right = b;
    return left->length != right->length
               ? (left->length > right->length) - (left->length < right->length)
               : gp_compare_text(*left, *right);
}

static struct gp_key *key_named(gp_gen *g, gp_value name)
{
    struct keys *keys = keys_of(g);
    struct gp_key *const *found = keys ? tfind(&name, &keys->tree, compare_names) : NULL;
    if (found || !keys) {
        return found ? *found : NULL;
    }
    gp_sighting *sighting = gp_sighting_of(g->context->sightings, g->context->stage_name, name);
    struct gp_key *key = sighting ? malloc(sizeof *key) : NULL;
    if (key) {
        *key = (struct gp_key){
            .name = sighting->name, .g = g, .sighting = sighting, .room.budget = gp_budget_of(g)};
    }
    if (!key || !tsearch(key, &keys->tree, compare_names)) {
        free(key);
        gp_fail_memory(g);
        return NULL;
    }
    return key;
}

bool gp_is_named_again(gp_gen *g, gp_value name, uint64_t *round)
{
    struct gp_key *key = key_named(g, name);
    struct keys *keys = key && *round == 0 ? keys_of(g) : NULL;
    if (keys) {
        *round = ++keys->rounds;
    }
    bool again = key && key->last_round == *round;
    if (key) {
        key->last_round = *round;
    }
    return again;
}

size_t gp_shorter_root(gp_value name, size_t limit)
{
    for (size_t at = limit; at-- > 1;) {
        if (at + 1 < name.length && gp_starts_step(name.text[at]) &&
            (name.text[at] == '.' || gp_is_digit(name.text[at + 1]) || name.text[at + 1] == '-')) {
            return at;
        }
    }
    return 0;
}

bool gp_note_key(gp_gen *g, gp_value name, bool found)
{
    struct gp_key *key = key_named(g, name);
    if (key) {
        gp_note_sighting(key->sighting, found);
    }
    return key != NULL;
}

bool gp_find_path(gp_gen *g, const gp_schema *schema, gp_value name, gp_path *path)
{
    *path = (gp_path){0};
    for (size_t length = name.length; (length = gp_shorter_root(name, length)) > 0;) {
        size_t root = gp_schema_find_loose(schema, gp_span(GP_STRING, name.text, length));
        if (root < schema->width) {
            gp_value steps = gp_span(GP_STRING, name.text + length, name.length - length);
            *path = (gp_path){key_named(g, name), root, steps};
            return path->key != NULL;
        }
    }
    if (!schema->open) {
        return true;
    }
    /* The stream's own schema has no names, so nothing is missed there: it only sets the order. */
    return schema->width > 0 ? gp_note_key(g, name, false) : key_named(g, name) != NULL;
}

static GP_COLD gp_value refuse_text(const gp_path *path, const gp_record *record)
{
    gp_excerpt root = gp_excerpt_of(record->schema->names[path->root]);
    gp_fail(path->key->g, GP_EUSAGE,
            "no column \"%s\", and %s is text (if it holds JSON: map '%s = json(%s)')",
            gp_excerpt_of(path->key->sighting->name).text, root.text, root.text, root.text);
    return gp_invalid();
}

gp_value gp_read_path(const gp_path *path, const gp_record *record)
{
    struct gp_key *key = path->key;
    gp_value cell = gp_read_cell(record, path->root);
    if (GP_UNLIKELY(cell.kind == GP_TEXT && cell.length > 0 && !record->schema->open)) {
        return refuse_text(path, record);
    }
    gp_value token = gp_json_follow(cell, path->steps);
    gp_note_sighting(key->sighting, token.kind != GP_INVALID);
    if (token.kind == GP_INVALID) {
        return gp_null();
    }
    if (GP_LIKELY(!gp_json_is_escaped(token))) {
        return gp_json_decode(token);
    }
    if (!gp_buffer_reserve(&key->room, token.length)) {
        gp_fail_memory(key->g);
        return gp_invalid();
    }
    return gp_json_unescape(token, key->room.data);
}
