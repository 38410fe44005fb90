#include "lib/io/reading.h"

#include "lib/io/conform.h"

#include <errno.h>
#include <stdlib.h>

/* A file that goes on for so long after its header is supposed to have records. */
#define LONGEST_BLANK_TAIL (4 * GP_KIB)

gp_reading *gp_reading_ref(gp_reading *reading)
{
    atomic_fetch_add(&reading->references, 1);
    return reading;
}

void gp_reading_unref(gp_reading *reading)
{
    if (!reading || atomic_fetch_sub(&reading->references, 1) > 1) {
        return;
    }
    gp_stream_unref(reading->source.stream);
    gp_schema_unref(reading->source.schema);
    gp_schema_unref(reading->source.layout);
    free(reading->source.dialect);
    gp_error_unref(reading->error);
    gp_buffer_free(&reading->carry);
    gp_buffer_free(&reading->blanks);
    free(reading);
}

void gp_inputs_free(gp_inputs *inputs)
{
    gp_reading_unref(inputs->peeked);
    gp_schema_unref(inputs->schema);
    gp_schema_unref(inputs->united);
    gp_error_unref(inputs->failure);
}

/* Takes over the failure, which may be NULL. */
static void end_inputs(gp_inputs *inputs, const gp_error *failure)
{
    inputs->ended = true;
    inputs->failure = failure;
    inputs->next_stream = NULL;
}

static bool find_stream(gp_inputs *inputs)
{
    if (!inputs->next_stream && !inputs->ended) {
        if (gp_next(inputs->streams) == GP_ITEM) {
            inputs->next_stream = gp_current(inputs->streams).pointer;
        } else {
            end_inputs(inputs, gp_error_ref(gp_error_of(inputs->streams)));
        }
    }
    return inputs->next_stream != NULL;
}

/* Reads the header of the stream that was found. NULL if it is blank, or if memory ran out. */
static gp_reading *open_stream(gp_inputs *inputs)
{
    gp_reading *reading = calloc(1, sizeof *reading);
    if (!reading) {
        end_inputs(inputs, gp_error_no_memory());
        return NULL;
    }
    gp_source *source = &reading->source;
    atomic_init(&reading->references, 1);
    reading->carry.budget = inputs->context->budget;
    reading->blanks.budget = inputs->context->budget;
    source->stream = gp_stream_ref(inputs->next_stream);
    source->stream->alarm = inputs->alarm;
    source->first_line = 1;
    inputs->next_stream = NULL;
    reading->error = inputs->open(source, inputs->open_context);
    if (!reading->error && !source->schema) {
        source->stream->is_blank = true;
        gp_reading_unref(reading);
        return NULL;
    }
    reading->line = source->first_line;
    reading->state = source->first_state;
    return reading;
}

static gp_reading *open_past_blanks(gp_inputs *inputs, bool demanded)
{
    gp_reading *reading = inputs->peeked;
    inputs->peeked = NULL;
    while (!reading && find_stream(inputs) && (demanded || inputs->next_stream->regular)) {
        reading = open_stream(inputs);
    }
    return reading;
}

/* A later file may order its columns differently or lack some, but not bring new ones. */
static const gp_error *match_schema(gp_inputs *inputs, gp_source *source)
{
    const gp_schema *schema = source->schema;
    if (!inputs->schema) {
        inputs->schema = schema->open ? gp_schema_of_listing(NULL, 0, true) : gp_schema_ref(schema);
    }
    if (!inputs->schema) {
        return gp_error_no_memory();
    }
    if (schema->from_header && inputs->schema->open) {
        return gp_unite(&inputs->united, source, inputs->context->stage_name);
    }
    if (schema->open == inputs->schema->open && gp_same_names(schema, inputs->schema)) {
        gp_schema_hold(&source->schema, inputs->schema);
        return NULL;
    }
    return gp_check_conformity(source, inputs->schema, inputs->context->stage_name);
}

/* Finds whether the source has a header and no record. Returns an error or NULL. */
static const gp_error *check_bareness(const gp_source *source, bool *is_bare)
{
    gp_stream *stream = source->stream;
    *is_bare = false;
    if (!source->schema->from_header || stream->shared_size > 0) {
        return NULL;
    }
    const gp_error *error = gp_stream_peek(stream, LONGEST_BLANK_TAIL);
    if (error && gp_error_code(error) != ENOMEM) {
        gp_error_unref(error); /* it is met again, after the rows that came before it */
        return NULL;
    }
    if (error || stream->unread.length >= LONGEST_BLANK_TAIL) {
        return error;
    }
    gp_text_window window;
    gp_window_init(&window, stream->peeked.budget);
    window.state = source->first_state;
    bool scanned = gp_scan_window(source, &window, stream->unread, true);
    *is_bare = scanned && !window.has_records && window.consumed == stream->unread.length;
    gp_window_free(&window);
    return scanned ? NULL : gp_memory_error(stream->chunks->context);
}

/* Columns travel with records, so those of a file that has none go to the source before it. */
static bool adopt_if_bare(gp_inputs *inputs, gp_reading *later, gp_source *source)
{
    bool is_bare = false;
    if (!later->error) {
        later->error = check_bareness(&later->source, &is_bare);
    }
    if (!later->error && is_bare) {
        later->error = match_schema(inputs, &later->source);
    }
    if (!later->error && is_bare) {
        later->error = match_schema(inputs, source);
    }
    return !later->error && is_bare;
}

static void adopt_bare_headers(gp_inputs *inputs, gp_source *source)
{
    gp_reading *later;
    while ((later = open_past_blanks(inputs, false)) && adopt_if_bare(inputs, later, source)) {
        gp_reading_unref(later);
    }
    inputs->peeked = later;
}

gp_reading *gp_open_next(gp_inputs *inputs, bool demanded)
{
    gp_reading *reading = open_past_blanks(inputs, demanded);
    if (!reading || reading->error) {
        return reading;
    }
    gp_source *source = &reading->source;
    reading->error = match_schema(inputs, source);
    if (!reading->error && source->unites && source->schema->from_header &&
        !source->stream->foreign) {
        adopt_bare_headers(inputs, source);
    }
    return reading;
}
