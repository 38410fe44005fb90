/* Filling blocks, from one input after another. */
#include "lib/io/blocks.h"

#include <errno.h>

void gp_block_init(gp_block *block, gp_budget *budget)
{
    *block = (gp_block){.bytes.budget = budget, .seam_bytes.budget = budget};
    gp_window_init(&block->seam, budget);
    gp_window_init(&block->body, budget);
}

static void empty_block(gp_block *block)
{
    gp_reading_unref(block->reading);
    gp_error_unref(block->error);
    gp_buffer_clear(&block->seam_bytes);
    *block = (gp_block){
        .bytes = block->bytes,
        .seam_bytes = block->seam_bytes,
        .seam = block->seam,
        .body = block->body,
        .records = block->records,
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

void gp_block_shrink(gp_block *block)
{
    gp_window_clear(&block->seam);
    gp_buffer_clear(&block->seam_bytes);
}

static void release(void *resource)
{
    gp_blocks *blocks = resource;
    gp_reading_unref(blocks->current);
    gp_inputs_free(&blocks->inputs);
    gp_stream_unref(blocks->reached);
    gp_event_destroy(&blocks->turn_passed);
    gp_alarm_free(&blocks->alarm);
}

bool gp_keep_blocks(gp_gen *g, gp_blocks *blocks, gp_alarm *cancel, gp_source_opener *open,
                    void *context)
{
    *blocks = (gp_blocks){
        .context = g->context,
        .block_size = GP_BLOCK_SIZE,
        .alarm.wider = cancel,
        .turn_passed = GP_EVENT_INITIALIZER,
    };
    blocks->inputs = (gp_inputs){
        .streams = gp_input(g),
        .context = g->context,
        .alarm = &blocks->alarm,
        .open = open,
        .open_context = context,
    };
    return gp_defer(g, release, blocks);
}

static gp_reading *open_next(gp_blocks *blocks, bool demanded)
{
    gp_reading *reading = gp_open_next(&blocks->inputs, demanded);
    const gp_stream *stream = reading && !reading->error ? reading->source.stream : NULL;
    blocks->is_worth_lending =
        stream && stream->regular && stream->has_light_serial_decoder && !gp_stream_ended(stream);
    return reading;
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
    if (block->reading) {
        reach(blocks, block->reading->source.stream, block->members);
    }
}

bool gp_blocks_start(gp_gen *g, gp_blocks *blocks)
{
    gp_inputs *inputs = &blocks->inputs;
    gp_reading *first = open_next(blocks, true);
    blocks->current = first;
    if (first) {
        reach(blocks, first->source.stream, first->source.stream->members);
    }
    const gp_error *error = first ? first->error : inputs->failure;
    if (error) {
        return gp_raise(g, gp_error_ref(error));
    }
    if (!inputs->schema) {
        inputs->schema = gp_schema_of_listing(NULL, 0, true);
    }
    return inputs->schema || gp_fail_memory(g);
}

/* Waits only when there is nothing to flush: no bytes here, and a stalled block before. */
static const gp_error *read_block(gp_blocks *blocks, gp_block *block)
{
    gp_reading *reading = block->reading;
    gp_stream *stream = reading->source.stream;
    gp_room room = {block->bytes.data, blocks->block_size};
    do {
        block->bytes.length = gp_stream_read(stream, room);
        block->stalled =
            block->bytes.length < room.size && gp_pause_of(stream->chunks) != GP_NOT_PAUSED;
    } while (block->stalled && block->bytes.length == 0 && reading->flushed);
    reading->flushed = block->stalled;
    if (block->bytes.length == room.size || block->stalled) {
        return NULL;
    }
    block->ends_file = gp_stream_ended(stream);
    return gp_error_ref(gp_error_of(stream->chunks));
}

static const gp_error *claim_or_read(gp_blocks *blocks, gp_block *block)
{
    gp_stream *stream = block->reading->source.stream;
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
    return error;
}

void gp_fill_block(gp_blocks *blocks, gp_reading *reading, gp_block *block)
{
    empty_block(block);
    if (reading->error) {
        block->error = gp_error_ref(reading->error);
        return;
    }
    block->reading = gp_reading_ref(reading);
    block->number = reading->filled++;
    block->error = claim_or_read(blocks, block);
}

/* Takes over the input, which that block came from. */
static void go_on_after(gp_blocks *blocks, gp_reading *reading, const gp_block *block)
{
    blocks->current = block->ends_file ? NULL : reading;
    blocks->ended = block->error != NULL;
    if (block->ends_file) {
        gp_reading_unref(reading);
    }
}

static gp_fill fill_at_end(gp_blocks *blocks, gp_block *block)
{
    empty_block(block);
    block->error = gp_error_ref(blocks->inputs.failure);
    blocks->ended = true;
    return block->error ? GP_FILLED : GP_FILL_ENDED;
}

gp_fill gp_blocks_fill(gp_blocks *blocks, gp_block *block, bool demanded)
{
    if (blocks->ended) {
        return GP_FILL_ENDED;
    }
    if (!blocks->current && blocks->lent > 0) {
        return GP_FILL_LENT;
    }
    gp_reading *reading = blocks->current ? blocks->current : open_next(blocks, demanded);
    if (!reading) {
        return blocks->inputs.ended ? fill_at_end(blocks, block) : GP_FILL_ON_DEMAND;
    }
    gp_fill_block(blocks, reading, block);
    go_on_after(blocks, reading, block);
    blocks->filled++;
    return GP_FILLED;
}

static const gp_stream *current_stream(const gp_blocks *blocks)
{
    return blocks->current ? blocks->current->source.stream : NULL;
}

bool gp_blocks_fill_is_quick(const gp_blocks *blocks)
{
    const gp_stream *stream = current_stream(blocks);
    if (!stream) {
        return blocks->ended || blocks->lent > 0 || blocks->filled < 2;
    }
    return blocks->ended || (stream->regular && blocks->filled < 2) ||
           gp_stream_can_claim(stream, blocks->block_size);
}

bool gp_blocks_are_foreign(const gp_blocks *blocks)
{
    return blocks->current && current_stream(blocks)->foreign;
}

gp_reading *gp_blocks_lend(gp_blocks *blocks)
{
    gp_reading *reading = open_next(blocks, false);
    blocks->lent += reading != NULL;
    return reading;
}

void gp_blocks_take_back(gp_blocks *blocks, gp_reading *reading, const gp_block *last)
{
    blocks->lent--;
    go_on_after(blocks, reading, last);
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
