/* Filling blocks, from one input after another. */
#include "lib/io/blocks.h"

#include "lib/io/conform.h"

#include <errno.h>
#include <stdlib.h>

static void source_unref(gp_source *source)
{
    if (source && atomic_fetch_sub(&source->references, 1) == 1) {
        gp_stream_unref(source->stream);
        gp_schema_unref(source->schema);
        gp_schema_unref(source->layout);
        free(source->dialect);
        free(source);
    }
}

void gp_block_init(gp_block *block, gp_budget *budget)
{
    *block = (gp_block){.bytes.budget = budget, .seam_bytes.budget = budget};
    gp_window_init(&block->seam, budget);
    gp_window_init(&block->body, budget);
}

static void empty_block(gp_block *block)
{
    source_unref(block->source);
    gp_error_unref(block->error);
    gp_buffer_clear(&block->seam_bytes);
    *block = (gp_block){
        .bytes = block->bytes,
        .seam_bytes = block->seam_bytes,
        .seam = block->seam,
        .body = block->body,
    };
    block->bytes.length = 0;
}

void gp_block_free(gp_block *block)
{
    empty_block(block);
    gp_buffer_free(&block->bytes);
    gp_buffer_free(&block->seam_bytes);
    gp_window_free(&block->seam);
    gp_window_free(&block->body);
}

static void release(void *resource)
{
    gp_blocks *blocks = resource;
    source_unref(blocks->source);
    source_unref(blocks->ahead);
    gp_error_unref(blocks->ahead_error);
    gp_stream_unref(blocks->reached);
    gp_schema_unref(blocks->schema);
    gp_schema_unref(blocks->united);
    gp_buffer_free(&blocks->carry);
    gp_buffer_free(&blocks->blanks);
    gp_event_destroy(&blocks->turn_passed);
    gp_alarm_free(&blocks->alarm);
}

bool gp_keep_blocks(gp_gen *g, gp_blocks *blocks, gp_alarm *cancel, gp_source_opener *open,
                    void *context)
{
    *blocks = (gp_blocks){
        .streams = gp_input(g),
        .context = g->context,
        .open = open,
        .open_context = context,
        .block_size = GP_BLOCK_SIZE,
        .alarm.wider = cancel,
        .turn_passed = GP_EVENT_INITIALIZER,
        .carry.budget = gp_budget_of(g),
        .blanks.budget = gp_budget_of(g),
    };
    return gp_defer(g, release, blocks);
}

/* A later file may order its columns differently or lack some, but not bring new ones. */
static const gp_error *match_schema(gp_blocks *blocks, gp_source *source)
{
    const gp_schema *schema = source->schema;
    if (!blocks->schema) {
        blocks->schema = schema->open ? gp_schema_of_listing(NULL, 0, true) : gp_schema_ref(schema);
    }
    if (!blocks->schema) {
        return gp_error_no_memory();
    }
    if (schema->from_header && blocks->schema->open) {
        return gp_unite(&blocks->united, source, blocks->context->stage_name);
    }
    if (schema->open == blocks->schema->open && gp_same_names(schema, blocks->schema)) {
        gp_schema_hold(&source->schema, blocks->schema);
        return NULL;
    }
    return gp_check_conformity(source, blocks->schema, blocks->context->stage_name);
}

/* False if the inputs have ended or failed. Asking again gives the same answer. */
static bool find_stream(gp_blocks *blocks)
{
    if (!blocks->next_stream && gp_next(blocks->streams) == GP_ITEM) {
        blocks->next_stream = gp_current(blocks->streams).pointer;
    }
    return blocks->next_stream != NULL;
}

/* Reads the header of the next stream. *opened stays NULL if there is nothing in it. */
static const gp_error *open_stream(gp_blocks *blocks, gp_source **opened)
{
    gp_source *source = calloc(1, sizeof *source);
    if (!source) {
        return gp_error_no_memory();
    }
    atomic_init(&source->references, 1);
    source->stream = gp_stream_ref(blocks->next_stream);
    source->stream->alarm = &blocks->alarm;
    source->first_line = 1;
    blocks->next_stream = NULL;
    const gp_error *error = blocks->open(source, blocks->open_context);
    if (!error && !source->schema) {
        source->stream->is_blank = true;
        source_unref(source);
        return NULL;
    }
    *opened = source;
    return error;
}

/* Columns travel with records, so those of files that have none are given to the source before
 * them. The first file that has records is left open, ahead of its turn. */
static const gp_error *adopt_bare_headers(gp_blocks *blocks)
{
    while (find_stream(blocks) && blocks->next_stream->regular) {
        const gp_error *error = open_stream(blocks, &blocks->ahead);
        if (!error && !blocks->ahead) {
            continue;
        }
        bool is_bare = false;
        error = error ? error : gp_is_bare_header(blocks->ahead, &is_bare);
        if (error || !is_bare) {
            return error;
        }
        error = match_schema(blocks, blocks->ahead);
        error = error ? error : match_schema(blocks, blocks->source);
        if (error) {
            return error;
        }
        source_unref(blocks->ahead);
        blocks->ahead = NULL;
    }
    return NULL;
}

static bool is_open_ahead(const gp_blocks *blocks)
{
    return blocks->ahead || blocks->ahead_error;
}

static const gp_error *take_next_source(gp_blocks *blocks)
{
    if (!is_open_ahead(blocks)) {
        return open_stream(blocks, &blocks->source);
    }
    const gp_error *error = blocks->ahead_error;
    blocks->source = blocks->ahead;
    blocks->ahead = NULL;
    blocks->ahead_error = NULL;
    return error;
}

static const gp_error *open_next(gp_blocks *blocks)
{
    blocks->source_started = false;
    const gp_error *error = take_next_source(blocks);
    gp_source *source = blocks->source;
    if (error || !source) {
        return error;
    }
    error = match_schema(blocks, source);
    if (!error && source->unites && source->schema->from_header && !source->stream->foreign) {
        blocks->ahead_error = adopt_bare_headers(blocks);
    }
    return error;
}

/* Leaves a source open, unless the inputs have ended or failed, or the next must wait. */
static const gp_error *find_source(gp_blocks *blocks, bool demanded)
{
    while (!blocks->source) {
        if (!is_open_ahead(blocks) && !find_stream(blocks)) {
            blocks->ended = true;
            return gp_error_ref(gp_error_of(blocks->streams));
        }
        if (!is_open_ahead(blocks) && !demanded && !blocks->next_stream->regular) {
            break;
        }
        const gp_error *error = open_next(blocks);
        if (error) {
            return error;
        }
    }
    return NULL;
}

static void reach(gp_blocks *blocks, gp_stream *stream, uint64_t members)
{
    if (stream != blocks->reached) {
        gp_stream_unref(blocks->reached);
        blocks->reached = gp_stream_ref(stream);
    }
    blocks->reached_members = members;
}

void gp_blocks_reach(gp_blocks *blocks, const gp_block *block)
{
    if (block->source) {
        reach(blocks, block->source->stream, block->members);
    }
}

bool gp_blocks_start(gp_gen *g, gp_blocks *blocks)
{
    const gp_error *error = find_source(blocks, true);
    if (blocks->source) {
        reach(blocks, blocks->source->stream, blocks->source->stream->members);
    }
    if (error) {
        return gp_raise(g, error);
    }
    if (!blocks->schema) {
        blocks->schema = gp_schema_of_listing(NULL, 0, true);
    }
    return blocks->schema || gp_fail_memory(g);
}

/* Waits only when there is nothing to flush: no bytes here, and a stalled block before. */
static const gp_error *read_block(gp_blocks *blocks, gp_block *block)
{
    gp_stream *stream = block->source->stream;
    gp_room room = {block->bytes.data, blocks->block_size};
    do {
        block->bytes.length = gp_stream_read(stream, room);
        block->stalled =
            block->bytes.length < room.size && gp_pause_of(stream->chunks) != GP_NOT_PAUSED;
    } while (block->stalled && block->bytes.length == 0 && blocks->flushed);
    blocks->flushed = block->stalled;
    if (block->bytes.length == room.size || block->stalled) {
        return NULL;
    }
    block->ends_file = gp_stream_ended(stream);
    return gp_error_ref(gp_error_of(stream->chunks));
}

static const gp_error *fill_from_source(gp_blocks *blocks, gp_block *block)
{
    gp_stream *stream = blocks->source->stream;
    block->source = blocks->source;
    atomic_fetch_add(&block->source->references, 1);
    block->starts_file = !blocks->source_started;
    blocks->source_started = true;
    if (gp_alarm_is_raised(&blocks->alarm)) {
        return gp_error_system(ECANCELED, stream->name, "read");
    }
    if (!gp_buffer_reserve(&block->bytes, blocks->block_size)) {
        return gp_memory_error(blocks->context);
    }
    block->claimed = gp_stream_can_claim(stream, blocks->block_size);
    if (block->claimed) {
        block->offset = gp_stream_claim(stream, blocks->block_size);
        block->bytes.length = blocks->block_size;
        return NULL;
    }
    const gp_error *error = read_block(blocks, block);
    block->members = stream->members;
    if (block->ends_file) {
        source_unref(blocks->source);
        blocks->source = NULL;
    }
    return error;
}

gp_fill gp_blocks_fill(gp_blocks *blocks, gp_block *block, bool demanded)
{
    empty_block(block);
    if (blocks->ended) {
        return GP_FILL_ENDED;
    }
    block->error = find_source(blocks, demanded);
    if (!block->error && !blocks->source) {
        return blocks->ended ? GP_FILL_ENDED : GP_FILL_ON_DEMAND;
    }
    if (!block->error) {
        block->error = fill_from_source(blocks, block);
    }
    blocks->ended = block->error != NULL;
    block->number = blocks->filled++;
    return GP_FILLED;
}

bool gp_blocks_fill_is_quick(const gp_blocks *blocks)
{
    const gp_stream *stream = blocks->source ? blocks->source->stream : NULL;
    bool small_so_far = blocks->filled < 2 && (!stream || stream->regular);
    return blocks->ended || small_so_far ||
           (stream && gp_stream_can_claim(stream, blocks->block_size));
}

void gp_blocks_stop(gp_blocks *blocks)
{
    gp_alarm_raise(&blocks->alarm);
    gp_event_post(&blocks->turn_passed);
}

const gp_error *gp_blocks_find_damage(gp_blocks *blocks, uint64_t most_bytes)
{
    gp_stream *stream = blocks->reached;
    if (!stream || !stream->regular || !stream->wrapped) {
        return NULL;
    }
    uint64_t checked = 0;
    while (checked < most_bytes && stream->members <= blocks->reached_members &&
           !gp_alarm_is_raised(blocks->alarm.wider) && gp_next(stream->chunks) == GP_ITEM) {
        checked += gp_current(stream->chunks).length;
    }
    const gp_error *error = gp_error_of(stream->chunks);
    bool in_that_member = stream->members <= blocks->reached_members;
    return in_that_member && gp_error_code(error) == GP_EDATA ? gp_error_ref(error) : NULL;
}
