/* The records of a scanned window. */
#include "lib/genpipe/stage.h"
#include "lib/json/json.h"
#include "stages/formats/json/scan.h"

struct json_records {
    const gp_source *source;
    gp_text_window *window;
    gp_record record;
    const gp_json_entry *entry;
    gp_json_member *members; /* of the record, by column */
    gp_json_member *next_members;
    gp_buffer listing;
};

static const gp_json_entry *entries_of(const gp_text_window *window)
{
    return (const gp_json_entry *)(void *)window->extra.data;
}

static size_t count_entries(const gp_text_window *window)
{
    return window->extra.length / sizeof(gp_json_entry);
}

/* Each text is decoded at its own offset in the scratch, so that all stay valid together. */
static gp_value read_cell(const gp_record *record, size_t column)
{
    const struct json_records *f = record->state;
    const gp_json_member *member = &f->members[column];
    gp_value token = gp_span(GP_JSON, f->window->text + member->value, member->value_length);
    bool is_string = token.text[0] == '"';
    if (GP_UNLIKELY(member->is_encoded)) {
        char *room = f->window->scratch.data + member->value;
        return is_string ? gp_json_unescape(token, room) : gp_json_compact(token, room);
    }
    token.kind = is_string ? GP_STRING : GP_JSON;
    return gp_json_decode(token);
}

GP_HOT_INLINE gp_value key_of(const gp_text_window *window, const gp_json_member *member)
{
    const char *key = window->text + member->key;
    if (GP_UNLIKELY(member->key_is_escaped)) {
        gp_value token = gp_span(GP_JSON, key - 1, member->key_length + 2);
        return gp_json_unescape(token, window->scratch.data + member->key);
    }
    /* No key lies at the very start: this stands for a value that is not an object. */
    return member->key == 0 ? gp_string("value") : gp_span(GP_STRING, key, member->key_length);
}

static bool has_last_shape(const struct json_records *f, size_t count)
{
    const gp_schema *shape = f->record.schema;
    if (!shape || shape->width != count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!gp_is_called(shape, i, key_of(f->window, &f->members[i]))) {
            return false;
        }
    }
    return true;
}

static const gp_schema *shape_of_members(struct json_records *f, size_t count)
{
    f->listing.length = 0;
    for (size_t i = 0; i < count; i++) {
        if (!gp_list_name(&f->listing, key_of(f->window, &f->members[i]))) {
            return NULL;
        }
    }
    return gp_shape_of(&f->window->shapes, f->listing.data, f->listing.length, false);
}

/* A key that is repeated keeps its first place and its last value. Returns how many are left. */
static size_t merge_repeats(gp_json_member *members, const gp_schema *shape)
{
    for (size_t i = 0; i < shape->width; i++) {
        members[gp_schema_find_first(shape, shape->names[i])] = members[i];
    }
    size_t count = 0;
    for (size_t i = 0; i < shape->width; i++) {
        if (gp_schema_find_first(shape, shape->names[i]) == i) {
            members[count++] = members[i];
        }
    }
    return count;
}

static bool find_shape(gp_gen *g, struct json_records *f, size_t count)
{
    const gp_schema *shape = shape_of_members(f, count);
    if (shape && shape->has_repeats) {
        shape = shape_of_members(f, merge_repeats(f->members, shape));
    }
    f->record.schema = shape;
    return shape || gp_fail_memory(g);
}

static const char *advice_for(gp_json_layout layout, gp_json_fault fault, gp_value rest)
{
    if (fault == GP_JSON_NOT_UTF8) {
        return " (name the encoding, as in parse --encoding utf-16 or windows-1252)";
    }
    if (gp_looks_like_utf16(rest) && rest.text[0] != '\n') {
        return " (" GP_UTF16_HINT ")";
    }
    if (layout == GP_JSON_LINES && (rest.length == 0 || fault == GP_JSON_TRAILING_TEXT)) {
        return " (if there is not one value on each line: parse json)";
    }
    bool after_array = layout == GP_JSON_ARRAY && fault == GP_JSON_TRAILING_TEXT;
    return after_array ? " (if each line is a record: parse jsonl)" : "";
}

/* Limits are never skipped, and nor is syntax that hides where the next record starts. */
static void refuse(gp_gen *g, const struct json_records *f, gp_json_fault fault, size_t fault_at)
{
    gp_json_layout layout = ((const gp_json_dialect *)f->source->dialect)->layout;
    gp_value text = f->record.source;
    gp_value rest = gp_span(GP_TEXT, text.text + fault_at, text.length - fault_at);
    gp_value no_cells = gp_null();
    gp_record bad = {.schema = f->source->schema, .form = GP_FORM_VALUES, .values = &no_cells};
    bad.file = f->record.file;
    bad.line = f->record.line;
    bad.source = text;
    for (size_t i = 0; i < fault_at; i++) {
        bad.line += text.text[i] == '\n';
    }
    gp_place place = {bad.file, bad.line, g->context->stage_name};
    if (fault == GP_JSON_TOO_WIDE) {
        gp_raise(g, gp_error_new(GP_EDATA, place, "an object has more keys than the limit of %d",
                                 GP_MAX_COLUMNS));
        return;
    }
    gp_json_complaint complaint = gp_json_complain(fault, rest);
    const char *advice = advice_for(layout, fault, rest);
    bool end_is_known = layout == GP_JSON_LINES || f->entry->fault <= GP_JSON_LONE_SURROGATE;
    if (end_is_known && f->entry->fault != GP_JSON_TOO_DEEP) {
        gp_reject(g, &bad, "%s%s", complaint.text, advice);
    } else {
        gp_raise(g, gp_error_new(GP_EDATA, place, "%s%s", complaint.text, advice));
    }
}

/* Rejects the record if anything is wrong with it. True if it is good; else see gp_live. */
static GP_COLD bool check_record(gp_gen *g, const struct json_records *f)
{
    const gp_json_entry *entry = f->entry;
    bool is_sound = entry->fault == GP_JSON_SOUND;
    size_t fault_at = is_sound ? entry->length : entry->fault_at;
    size_t valid = gp_utf8_prefix(f->record.source.text, entry->length);
    bool is_line = f->source->syntax == &gp_json_lines_syntax;
    if ((is_line ? entry->length : fault_at) > f->source->max_record) {
        gp_raise(g, gp_record_too_long(f->source, f->record.line, false));
    } else if (valid < entry->length && valid <= fault_at) {
        refuse(g, f, entry->fault == GP_JSON_TOO_WIDE ? entry->fault : GP_JSON_NOT_UTF8, valid);
    } else if (!is_sound) {
        refuse(g, f, entry->fault, fault_at);
    } else {
        return true;
    }
    return false;
}

/* Turns `record` to the entry. True if it is good; else see gp_live. */
GP_HOT_INLINE bool take_record(gp_gen *g, struct json_records *f)
{
    const gp_json_entry *entry = f->entry;
    const gp_text_window *window = f->window;
    bool is_sound = entry->fault == GP_JSON_SOUND;
    size_t count = is_sound ? entry->member_count : 0;
    f->members = f->next_members;
    f->next_members += count;
    f->record.line = window->first_line + entry->line;
    f->record.source = gp_span(GP_TEXT, window->text + entry->start, entry->length);
    bool needs_care = !is_sound || window->findings != 0 || entry->length > f->source->max_record;
    if (GP_UNLIKELY(needs_care) && !check_record(g, f)) {
        return false;
    }
    return has_last_shape(f, count) || find_shape(g, f, count);
}

static bool start(gp_gen *g, struct json_records *f)
{
    f->record = (gp_record){
        .form = GP_FORM_CUSTOM,
        .cell = read_cell,
        .state = f,
        .file = f->source->stream->name,
    };
    f->entry = entries_of(f->window);
    if (!gp_buffer_reserve(&f->window->index, 0)) {
        return gp_fail_memory(g);
    }
    f->next_members = (gp_json_member *)(void *)f->window->index.data;
    return gp_keep_buffer(g, &f->listing);
}

GP_GENERATOR(json_records, struct json_records, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    for (; f->entry < entries_of(f->window) + count_entries(f->window); f->entry++) {
        if (take_record(g, f)) {
            GP_YIELD(g, gp_record_value(&f->record));
        } else {
            GP_REQUIRE(g, gp_live(g));
        }
    }
    GP_RETURN(g, gp_int((int64_t)count_entries(f->window)));
    GP_END(g);
}

gp_gen *gp_json_records(const gp_source *source, gp_text_window *window)
{
    return GP_NEW(json_records, .source = source, .window = window);
}
