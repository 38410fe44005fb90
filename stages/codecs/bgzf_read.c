/* Reading gzip. BGZF blocks are gathered into slots and inflated on all threads. Any other member
 * streams through one inflater. */
#include "stages/codecs/bgzf.h"
#include "stages/codecs/ring.h"

#include <stdlib.h>

/* A slot is submitted once it has this much in it, or will make this much. */
#define SLOT_SIZE (3 * GP_BGZF_TEXT_SIZE)

struct reader {
    gp_means means;
    size_t inflaters;
    gp_buffer member; /* the first bytes of the next one, or all of it if it is a block */

    /* For a member that is no block. */
    void *inflater;
    bool streaming;
    size_t replayed; /* of `member` */

    /* For a series of blocks, up to its end marker. */
    gp_ring ring;
    bool in_series;
    size_t slot_text;    /* what the newest slot will make */
    gp_ring_slot *ready; /* the oldest, once it is done */
    size_t handed_out;   /* of that */
    gp_decoded ending;   /* what comes after the slots: GP_MID_SERIES until that is known */
    const char *problem; /* if it is damage */
};

/* ---- On any thread ---- */

bool gp_inflate_bgzf_block(gp_ring_slot *slot, const char *block)
{
    gp_decoding call = {
        .in = block,
        .in_length = gp_bgzf_block_size(block),
        .out = gp_buffer_end(&slot->out),
        .out_length =
            gp_bgzf_text_size(block) + 1, /* so that lack of room never keeps it from its end */
    };
    gp_decoded outcome = gp_inflater->decode(slot->state, &call);
    if (outcome == GP_MEMBER_END && call.in_length == 0) {
        slot->out.length += gp_bgzf_text_size(block);
        slot->members++;
        return true;
    }
    slot->out_of_memory = outcome == GP_DECODER_OUT_OF_MEMORY;
    slot->damage = outcome == GP_DAMAGED ? call.problem : "a BGZF block is not of its stated size";
    return false;
}

static void inflate_slot(void *context)
{
    gp_ring_slot *slot = context;
    const char *block = slot->in.data;
    slot->members = 0;
    while (block < gp_buffer_end(&slot->in) && gp_inflate_bgzf_block(slot, block)) {
        block += gp_bgzf_block_size(block);
    }
}

/* ---- Gathering blocks ---- */

static bool provide_inflater(struct reader *reader, void **inflater)
{
    if (!*inflater) {
        *inflater = gp_inflater->start(reader->means);
        reader->inflaters += *inflater != NULL;
    }
    return *inflater != NULL;
}

/* Whether `member` now has that many bytes. */
static bool gather(struct reader *reader, gp_decoding *call, size_t wanted)
{
    gp_buffer *member = &reader->member;
    size_t count = gp_min(wanted - gp_min(wanted, member->length), call->in_length);
    memcpy(gp_buffer_end(member), call->in, count);
    member->length += count;
    gp_decoding_leave(call, call->in_length - count, call->out_length);
    return member->length >= wanted;
}

static void submit(struct reader *reader)
{
    if (!gp_ring_is_full(&reader->ring) && gp_ring_newest(&reader->ring)->in.length > 0) {
        gp_ring_submit(&reader->ring);
        reader->slot_text = 0;
    }
}

static gp_decoded damaged(struct reader *reader, const char *problem)
{
    reader->problem = problem;
    return GP_DAMAGED;
}

static gp_decoded queue_block(struct reader *reader, gp_value block)
{
    if (block.length == GP_BGZF_END_MARKER_SIZE &&
        memcmp(block.text, GP_BGZF_END_MARKER, block.length) == 0) {
        return GP_MEMBER_END;
    }
    if (block.length < GP_BGZF_END_MARKER_SIZE ||
        gp_bgzf_text_size(block.text) > GP_BGZF_MOST_SIZE) {
        return damaged(reader, "a BGZF block states an impossible size");
    }
    gp_ring_slot *slot = gp_ring_newest(&reader->ring);
    if (!provide_inflater(reader, &slot->state) ||
        !gp_buffer_reserve(&slot->out, SLOT_SIZE + GP_BGZF_MOST_SIZE) ||
        !gp_buffer_append(&slot->in, block.text, block.length)) {
        return GP_DECODER_OUT_OF_MEMORY;
    }
    reader->slot_text += gp_bgzf_text_size(block.text);
    if (gp_max(reader->slot_text, slot->in.length) >= SLOT_SIZE) {
        submit(reader);
    }
    return GP_MID_SERIES;
}

/* Goes on until the input is used up, the ring is full or the series is at its end. */
static void gather_blocks(struct reader *reader, gp_decoding *call)
{
    gp_buffer *member = &reader->member;
    while (reader->ending == GP_MID_SERIES && !gp_ring_is_full(&reader->ring) &&
           gather(reader, call, GP_BGZF_HEADER_SIZE)) {
        if (!gp_is_bgzf_block(member->data)) {
            reader->ending = damaged(reader, "its BGZF blocks stop with no end marker");
        } else if (gather(reader, call, gp_bgzf_block_size(member->data))) {
            reader->ending = queue_block(reader, gp_bytes(member->data, member->length));
            member->length = 0;
        } else {
            break;
        }
    }
}

/* ---- Giving out text ---- */

static gp_decoded hand_out(struct reader *reader, gp_decoding *call)
{
    const gp_ring_slot *slot = reader->ready;
    size_t count = gp_min(slot->out.length - reader->handed_out, call->out_length);
    memcpy(call->out, slot->out.data + reader->handed_out, count);
    gp_decoding_leave(call, call->in_length, call->out_length - count);
    reader->handed_out += count;
    if (reader->handed_out < slot->out.length) {
        return GP_MID_SERIES;
    }
    call->verified = slot->members;
    if (slot->damage) {
        call->problem = slot->damage;
        return slot->out_of_memory ? GP_DECODER_OUT_OF_MEMORY : GP_DAMAGED;
    }
    gp_ring_release(&reader->ring);
    reader->ready = NULL;
    reader->handed_out = 0;
    return GP_MID_SERIES;
}

static gp_decoded decode_series(struct reader *reader, gp_decoding *call)
{
    gather_blocks(reader, call);
    bool flushing = call->draining || reader->ending != GP_MID_SERIES;
    if (flushing) {
        submit(reader);
    }
    if (gp_ring_is_full(&reader->ring) || (flushing && !gp_ring_is_empty(&reader->ring))) {
        reader->ready = gp_ring_await(&reader->ring);
    }
    if (reader->ready) {
        return hand_out(reader, call);
    }
    gp_decoded outcome = reader->ending;
    call->problem = reader->problem;
    reader->in_series = outcome == GP_MID_SERIES;
    reader->ending = GP_MID_SERIES;
    return outcome;
}

/* No member is as short as the header that was looked at, so none ends while that is replayed. */
static gp_decoded decode_member(struct reader *reader, gp_decoding *call)
{
    gp_buffer *member = &reader->member;
    if (reader->replayed < member->length) {
        gp_decoding replay = *call;
        replay.in = member->data + reader->replayed;
        replay.in_length = member->length - reader->replayed;
        gp_decoded outcome = gp_inflater->decode(reader->inflater, &replay);
        reader->replayed = member->length - replay.in_length;
        gp_decoding_leave(call, call->in_length, replay.out_length);
        call->problem = replay.problem;
        return outcome;
    }
    gp_decoded outcome = gp_inflater->decode(reader->inflater, call);
    if (outcome == GP_MEMBER_END) {
        reader->streaming = false;
        reader->replayed = 0;
        member->length = 0;
    }
    return outcome;
}

static gp_decoded decode(void *state, gp_decoding *call)
{
    struct reader *reader = state;
    if (!reader->in_series && !reader->streaming) {
        if (!gather(reader, call, GP_BGZF_HEADER_SIZE)) {
            return GP_MID_MEMBER;
        }
        reader->in_series = gp_is_bgzf_block(reader->member.data);
        reader->streaming = !reader->in_series;
    }
    return reader->streaming ? decode_member(reader, call) : decode_series(reader, call);
}

static size_t memory(const void *state)
{
    const struct reader *reader = state;
    return reader->inflaters * gp_inflater->memory(reader->inflater);
}

static void end(void *state)
{
    struct reader *reader = state;
    gp_ring_free(&reader->ring, gp_inflater->end);
    if (reader->inflater) {
        gp_inflater->end(reader->inflater);
    }
    gp_buffer_free(&reader->member);
    free(reader);
}

static void *start(gp_means means)
{
    struct reader *reader = malloc(sizeof *reader);
    if (!reader) {
        return NULL;
    }
    *reader =
        (struct reader){.means = means, .member.budget = means.budget, .ending = GP_MID_SERIES};
    if (!gp_buffer_reserve(&reader->member, GP_BGZF_MOST_SIZE) ||
        !provide_inflater(reader, &reader->inflater) ||
        !gp_ring_init(&reader->ring, means, inflate_slot, NULL)) {
        end(reader);
        return NULL;
    }
    return reader;
}

const gp_decoder gp_gzip_decoder = {start, decode, memory, end};
