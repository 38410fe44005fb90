/* The one loop that drives every encoder. Text is cut into pieces of a fixed size, so that the
 * bytes depend neither on how it arrives nor on the number of threads. */
#include "stages/codecs/bgzf.h"
#include "stages/codecs/ring.h"

#define PIECE_SIZE (2 * GP_BGZF_TEXT_SIZE)

struct encode {
    const gp_compressor *encoder;
    int level;
    bool live;
    gp_ring ring;
    size_t charged;
    gp_value text;  /* what is left of the last chunk */
    gp_flush flush; /* what the input's pause or end calls for */
    bool stopped;   /* the input gave no chunk */
    bool unflushed;
};

static void encode_slot(void *context)
{
    gp_ring_slot *slot = context;
    const gp_compressor *encoder = slot->owner;
    gp_value piece = gp_bytes(slot->in.data, slot->in.length);
    slot->out_of_memory = !encoder->encode(slot->state, piece, slot->flush, &slot->out);
}

static bool prepare(gp_gen *g, struct encode *f, gp_ring_slot *slot)
{
    if (slot->state) {
        return true;
    }
    size_t memory = f->encoder->memory(f->level);
    if (!gp_budget_take(gp_budget_of(g), memory)) {
        return false;
    }
    f->charged += memory;
    slot->state = f->encoder->start(f->level);
    return slot->state && gp_buffer_reserve(&slot->in, PIECE_SIZE);
}

static void pull(gp_gen *g, struct encode *f)
{
    gp_gen *input = gp_input(g);
    gp_value chunk = gp_poll(input);
    f->stopped = chunk.kind == GP_INVALID;
    f->text = f->stopped ? gp_bytes("", 0) : chunk;
    f->unflushed |= f->text.length > 0;
    f->flush = GP_FLUSH_NONE;
    if (f->stopped && gp_ended(input)) {
        f->flush = GP_FLUSH_END;
    } else if (f->stopped && gp_pause_of(input) == GP_WOULD_BLOCK && f->live && f->unflushed) {
        f->flush = GP_FLUSH_NOW;
    }
    f->unflushed |= f->flush == GP_FLUSH_END;
}

/* Moves text into the newest slot, and submits that if it is full or is to be flushed. */
static bool fill(gp_gen *g, struct encode *f)
{
    gp_ring_slot *slot = gp_ring_newest(&f->ring);
    size_t count = gp_min(f->text.length, PIECE_SIZE - slot->in.length);
    if (!prepare(g, f, slot) || !gp_buffer_append(&slot->in, f->text.text, count)) {
        return gp_fail_memory(g);
    }
    f->text = gp_bytes(f->text.text + count, f->text.length - count);
    if (slot->in.length == PIECE_SIZE || f->flush != GP_FLUSH_NONE) {
        slot->flush = f->flush;
        f->unflushed = f->flush == GP_FLUSH_NONE;
        gp_ring_submit(&f->ring);
    }
    return true;
}

static bool must_fill(const struct encode *f)
{
    return f->text.length > 0 || (f->flush != GP_FLUSH_NONE && f->unflushed);
}

static bool must_take(const struct encode *f)
{
    return gp_ring_is_full(&f->ring) || (f->flush != GP_FLUSH_NONE && !gp_ring_is_empty(&f->ring));
}

GP_GENERATOR(encode, struct encode, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(
        g, gp_ring_init(&f->ring, gp_means_of(g, !f->encoder->parallel), encode_slot, f->encoder) ||
               gp_fail_memory(g));
    while (f->flush != GP_FLUSH_END) {
        if (f->stopped) {
            GP_RELAY(g, gp_input(g));
        }
        pull(g, f);
        while (must_fill(f)) {
            GP_REQUIRE(g, fill(g, f));
            while (must_take(f)) {
                const gp_ring_slot *done;
                done = gp_ring_await(&f->ring);
                GP_REQUIRE(g, !done->out_of_memory || gp_fail_memory(g));
                if (done->out.length > 0) {
                    GP_YIELD(g, gp_bytes(done->out.data, done->out.length));
                }
                gp_ring_release(&f->ring);
            }
        }
    }
    GP_FINALLY(g);
    gp_ring_free(&f->ring, f->encoder->end);
    gp_budget_return(gp_budget_of(g), f->charged);
    GP_END(g);
}

gp_gen *gp_encode(gp_gen *chunks, const gp_compressor *encoder, int level, bool live)
{
    return gp_own(GP_NEW(encode, .encoder = encoder, .level = level, .live = live), chunks);
}
