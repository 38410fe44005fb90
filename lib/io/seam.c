/* Scanning a block, and joining it to the one before. */
#include "lib/io/blocks.h"

#define LONG_RECORD (64 * GP_KIB)

/* Somebody may be waiting for a row that ends with CR, so it is not held back for an LF. */
static bool may_end_at_return(const gp_block *block)
{
    const gp_buffer *bytes = &block->bytes;
    return block->stalled && block->reading->source.syntax->return_ends_line &&
           (bytes->length == 0 || bytes->data[bytes->length - 1] == '\r');
}

/* Scans from where the first record seems to start, and returns that offset or GP_NOT_FOUND. */
static size_t speculate(gp_block *block)
{
    gp_text_window *body = &block->body;
    if (block->ends_file || block->bytes.length == 0 || may_end_at_return(block) ||
        atomic_load(&block->reading->in_long_record)) {
        return GP_NOT_FOUND;
    }
    const gp_source *source = &block->reading->source;
    body->text = block->bytes.data;
    body->length = block->bytes.length;
    body->state = source->first_state;
    size_t start = block->number == 0 ? 0 : source->syntax->guess_start(source, body);
    if (start == GP_NOT_FOUND) {
        return start;
    }
    block->guessed_state = body->state;
    gp_value rest = gp_bytes(block->bytes.data + start, block->bytes.length - start);
    return gp_scan_window(source, body, rest, false) ? start : GP_NOT_FOUND;
}

static bool place(gp_reading *reading, gp_text_window *window)
{
    window->first_line = reading->line;
    reading->line += window->lines;
    if (window->has_records) {
        gp_buffer none = window->blanks_before;
        window->blanks_before = reading->blanks;
        reading->blanks = none;
    }
    for (size_t i = gp_count_blank_runs(&window->blanks_after); i-- > 0;) {
        gp_blank_run run = gp_blank_runs(&window->blanks_after)[i];
        run.line = reading->line - 1 - (run.line + (run.count - 1) * run.step);
        if (!gp_add_blank_run(&reading->blanks, run)) {
            return false;
        }
    }
    return true;
}

/* The block keeps the bytes of its seam, and what follows its last whole record is carried on. */
static bool hand_over(gp_reading *reading, gp_block *block, const gp_text_window *last)
{
    if (last->consumed > 0 || last == &block->body) {
        gp_buffer seam_bytes = reading->carry;
        reading->carry = block->seam_bytes;
        block->seam_bytes = seam_bytes;
        if (!gp_buffer_append(&reading->carry, last->text + last->consumed,
                              last->length - last->consumed)) {
            return false;
        }
    }
    const gp_text_window *filled = last->consumed > 0 ? last : &block->seam;
    if (filled->consumed > 0) {
        reading->after_feed = filled->text[filled->consumed - 1] == '\n';
    }
    reading->state = last->state;
    reading->carry_scanned = reading->carry.length;
    return true;
}

static bool scan_seam(gp_reading *reading, gp_block *block, size_t from, size_t to, bool complete)
{
    gp_buffer *carry = &reading->carry;
    if (!gp_buffer_append(carry, block->bytes.data + from, to - from)) {
        return false;
    }
    bool lacks_line_end = carry->length > 0 && carry->data[carry->length - 1] != '\n';
    if (block->ends_file && lacks_line_end && !gp_buffer_put(carry, '\n')) {
        return false;
    }
    block->seam.state = reading->state;
    return gp_scan_window(&reading->source, &block->seam, gp_bytes(carry->data, carry->length),
                          complete);
}

static bool has_line_end(const gp_buffer *bytes)
{
    return memchr(bytes->data, '\n', bytes->length) || memchr(bytes->data, '\r', bytes->length);
}

/* A long record is scanned again only when it has doubled, or when somebody may be waiting for it
 * and it may have ended. */
static bool can_wait(const gp_blocks *blocks, const gp_block *block)
{
    const gp_reading *reading = block->reading;
    size_t length = reading->carry.length + block->bytes.length;
    bool is_short = block->bytes.length < blocks->block_size;
    return reading->carry_scanned > gp_min(blocks->block_size, LONG_RECORD) &&
           length < 2 * reading->carry_scanned && length <= reading->source.max_record &&
           !block->ends_file && !block->error && !(is_short && has_line_end(&block->bytes));
}

/* Returns the window in which the block ends, or NULL if memory ran out. */
static const gp_text_window *join(gp_reading *reading, gp_block *block, size_t guess)
{
    size_t joined = 0;
    if (reading->after_return && block->bytes.length > 0) {
        joined = block->bytes.data[0] == '\n';
        reading->after_return = false;
    }
    if (guess != GP_NOT_FOUND && guess >= joined) {
        if (!scan_seam(reading, block, joined, guess, true)) {
            return NULL;
        }
        if (block->seam.consumed == block->seam.length &&
            block->seam.state == block->guessed_state) {
            return place(reading, &block->seam) && place(reading, &block->body) ? &block->body
                                                                                : NULL;
        }
        joined = guess;
    }
    gp_window_clear(&block->body);
    if (!scan_seam(reading, block, joined, block->bytes.length,
                   block->ends_file || may_end_at_return(block))) {
        return NULL;
    }
    const gp_text_window *seam = &block->seam;
    if (may_end_at_return(block) && seam->length > 0 && seam->consumed == seam->length) {
        reading->after_return = seam->text[seam->length - 1] == '\r';
    }
    return place(reading, &block->seam) ? &block->seam : NULL;
}

static const gp_error *settle(gp_blocks *blocks, gp_block *block, size_t guess)
{
    gp_reading *reading = block->reading;
    const gp_source *source = &reading->source;
    if (can_wait(blocks, block)) {
        gp_window_clear(&block->body);
        bool kept = gp_buffer_append(&reading->carry, block->bytes.data, block->bytes.length);
        return kept ? NULL : gp_memory_error(blocks->context);
    }
    const gp_text_window *last = join(reading, block, guess);
    if (!last) {
        gp_window_clear(&block->seam);
        gp_window_clear(&block->body);
    }
    if (!last || !hand_over(reading, block, last)) {
        return gp_memory_error(blocks->context);
    }
    if (reading->carry.length > source->max_record + 1) {
        return gp_record_too_long(source, reading->line, true);
    }
    if ((reading->carry.length > 0 || reading->state != 0) && block->ends_file) {
        uint64_t line = reading->carry.length > 0 ? reading->line + last->lines_to_open
                                                  : reading->line - reading->after_feed;
        gp_place open_at = {source->stream->name, line, blocks->context->stage_name};
        return gp_error_new(GP_EDATA, open_at, "%s", source->syntax->unfinished);
    }
    return NULL;
}

static bool wait_for_turn(gp_blocks *blocks, const gp_block *block)
{
    for (;;) {
        unsigned epoch = gp_event_epoch(&blocks->turn_passed);
        if (atomic_load(&block->reading->turn) == block->number) {
            return true;
        }
        if (atomic_load(&blocks->alarm.raised)) {
            return false;
        }
        gp_event_wait(&blocks->turn_passed, epoch);
    }
}

static void set_error(gp_block *block, const gp_error *error)
{
    if (error) {
        gp_error_unref(block->error);
        block->error = error;
    }
}

void gp_blocks_scan(gp_blocks *blocks, gp_block *block)
{
    gp_window_clear(&block->seam);
    gp_window_clear(&block->body);
    gp_reading *reading = block->reading;
    if (!reading) {
        return;
    }
    if (block->claimed) {
        gp_room room = {block->bytes.data, block->bytes.length};
        block->error = gp_stream_read_at(reading->source.stream, block->offset, room);
        block->bytes.length = block->error ? 0 : room.size;
    }
    size_t guess = speculate(block);
    bool has_turn = wait_for_turn(blocks, block);
    if (has_turn && !reading->broken && block->bytes.data) {
        set_error(block, settle(blocks, block, guess));
    } else {
        gp_window_clear(&block->body);
    }
    if (has_turn) {
        reading->broken |= block->error != NULL;
        atomic_store(&reading->in_long_record, reading->carry.length > LONG_RECORD);
        atomic_store(&reading->turn, block->number + 1);
        gp_event_post(&blocks->turn_passed);
    }
}
