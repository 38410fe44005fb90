/* How JSON is known by its start, and what comes before its first record. */
#include "lib/json/check.h"
#include "stages/formats/json/scan.h"
#include "stages/formats/readers.h"

#include <stdlib.h>

/* No more white space than this is held in order to see what follows it. */
#define LONGEST_LOOK GP_CHUNK_SIZE

/* Moves *at past white space, and sets *next to the byte there, or to NUL if there is none. */
static const gp_error *look_past_space(gp_stream *stream, size_t *at, char *next)
{
    for (*next = '\0'; *at < LONGEST_LOOK; ++*at) {
        const gp_error *error =
            *at < stream->unread.length ? NULL : gp_stream_peek(stream, *at + 1);
        if (error || *at == stream->unread.length) {
            return error;
        }
        if (!gp_is_json_space(stream->unread.text[*at])) {
            *next = stream->unread.text[*at];
            break;
        }
    }
    return NULL;
}

const gp_error *gp_sniff_json(gp_stream *stream, const char **format)
{
    size_t at = 0;
    char next;
    const gp_error *error = look_past_space(stream, &at, &next);
    *format = next == '{' ? "jsonl" : NULL;
    if (next == '[') {
        at++;
        error = look_past_space(stream, &at, &next);
        /* An empty array is what a search with no results gives. */
        *format = next == '{' || next == ']' ? "json" : NULL;
    }
    return error;
}

const gp_error *gp_refuse_json_values(gp_stream *stream)
{
    size_t start = 0;
    char first;
    const gp_error *error = look_past_space(stream, &start, &first);
    if (error || first != '[') {
        return error;
    }
    size_t end = start;
    for (; end < LONGEST_LOOK; end++) {
        error = end < stream->unread.length ? NULL : gp_stream_peek(stream, end + 1);
        if (error) {
            return error;
        }
        if (end == stream->unread.length || gp_is_line_end(stream->unread.text[end])) {
            break;
        }
    }
    gp_value line = gp_bytes(stream->unread.text + start, end - start);
    gp_json_check check = gp_json_check_text(gp_choose_isa(), line);
    if (check.fault != GP_JSON_SOUND && check.fault_at != check.end) {
        return NULL;
    }
    return gp_error_new(GP_EDATA, (gp_place){.file = stream->name, .stage = "parse"},
                        "this starts as a JSON array, but not one of objects: %s (name the format: "
                        "parse json, parse jsonl or parse csv)",
                        gp_excerpt_of(line).text);
}

static const gp_error *open_as(gp_source *source, gp_json_layout layout)
{
    gp_json_dialect *dialect = malloc(sizeof *dialect);
    source->dialect = dialect;
    source->syntax = layout == GP_JSON_LINES ? &gp_json_lines_syntax : &gp_json_document_syntax;
    source->schema = gp_schema_of_listing(NULL, 0, true);
    if (!dialect || !source->schema) {
        return gp_error_no_memory();
    }
    *dialect = (gp_json_dialect){.layout = layout, .isa = gp_choose_isa()};
    return NULL;
}

const gp_error *gp_jsonl_open(gp_source *source, const gp_parse_options *options)
{
    (void)options;
    return open_as(source, GP_JSON_LINES);
}

const gp_error *gp_json_open(gp_source *source, const gp_parse_options *options)
{
    (void)options;
    gp_stream *stream = source->stream;
    char first;
    size_t spaces;
    do {
        spaces = 0;
        const gp_error *error = look_past_space(stream, &spaces, &first);
        if (error) {
            return error;
        }
        for (size_t i = 0; i < spaces; i++) {
            source->first_line += stream->unread.text[i] == '\n';
        }
        gp_stream_skip(stream, spaces);
    } while (spaces == LONGEST_LOOK);
    if (first != '[') {
        return open_as(source, GP_JSON_SEQUENCE);
    }
    gp_stream_skip(stream, 1);
    source->first_state = GP_JSON_AFTER_BRACKET;
    return open_as(source, GP_JSON_ARRAY);
}
