/* The one loop that drives every decoder: members, padding, memory, damage and truncation. */
#include "stages/codecs/codec.h"

struct decode {
    gp_stream *stream;
    const gp_codec *codec;
    void *state;
    size_t charged;
    gp_decoding call;
    gp_buffer own;
    gp_decoded outcome;
    bool may_have_more;             /* even with no input */
    uint64_t zeros;                 /* of padding, in all */
    char opening[GP_LONGEST_MAGIC]; /* the first bytes after the last whole member */
    size_t opening_length;
    bool opening_is_new; /* the input at hand has not been added to it */
    bool past_first;
};

static bool fail(gp_gen *g, const struct decode *f, const char *verdict, const char *detail)
{
    gp_place place = {.file = f->stream->name, .stage = "decompress"};
    return gp_raise(
        g, gp_error_new(GP_EDATA, place, "the %s stream is %s%s", f->codec->name, verdict, detail));
}

static bool start(gp_gen *g, struct decode *f)
{
    const gp_decoder *decoder = f->codec->decoder;
    if (!decoder) {
        return fail(g, f, "of no use here: ", "this build of genpipe has no decoder for it");
    }
    f->state = decoder->start(gp_means_of(g, f->stream->foreign));
    return f->state ? gp_defer(g, decoder->end, f->state) : gp_fail_memory(g);
}

/* Takes the next chunk; or, if the input has paused, ended or failed, has the decoder drained. */
static void pull(gp_gen *g, struct decode *f)
{
    gp_value chunk = gp_poll(gp_input(g));
    bool drained = f->call.draining;
    f->call.draining = chunk.kind == GP_INVALID;
    f->may_have_more = f->call.draining && !drained;
    f->opening_is_new = true;
    f->call.in = f->call.draining ? "" : chunk.text;
    f->call.in_length = f->call.draining ? 0 : chunk.length;
}

/* Tapes and some tools pad a file with zeros. No member starts with one. */
static void skip_padding(struct decode *f)
{
    while (f->codec->padding > 0 && f->call.in_length > 0 && f->call.in[0] == '\0') {
        f->call.in++;
        f->call.in_length--;
        f->zeros++;
    }
}

static bool check_padding(gp_gen *g, const struct decode *f)
{
    return f->zeros == 0 || f->zeros % f->codec->padding == 0 ||
           fail(g, f, "damaged: ", "its padding has the wrong length");
}

static bool has_work(struct decode *f)
{
    if (f->outcome == GP_MEMBER_END) {
        skip_padding(f);
        return f->call.in_length > 0;
    }
    return f->call.in_length > 0 || f->may_have_more;
}

static bool charge(gp_gen *g, struct decode *f)
{
    size_t held = gp_max(f->codec->decoder->memory(f->state), f->charged);
    if (!gp_budget_take(gp_budget_of(g), held - f->charged)) {
        return false;
    }
    f->charged = held;
    return true;
}

/* Before a call. Fails g if what follows a member is not the start of another. */
static bool check_opening(gp_gen *g, struct decode *f)
{
    if (f->outcome == GP_MEMBER_END) {
        f->past_first = true;
        f->opening_length = 0;
        f->opening_is_new = true;
    }
    if (!f->past_first || !f->opening_is_new) {
        return true;
    }
    size_t count = gp_min(f->call.in_length, sizeof f->opening - f->opening_length);
    memcpy(f->opening + f->opening_length, f->call.in, count);
    f->opening_length += count;
    f->opening_is_new = false;
    return gp_may_start_member(f->codec, gp_bytes(f->opening, f->opening_length)) ||
           fail(g, f,
                "damaged: ", "other bytes follow its end (was something appended to the file?)");
}

static gp_value decode_some(gp_gen *g, struct decode *f)
{
    gp_room room = gp_stream_room(f->stream, &f->own);
    f->call.out = room.data;
    f->call.out_length = room.size;
    f->call.verified = 0;
    if (room.data) {
        f->outcome = f->codec->decoder->decode(f->state, &f->call);
    }
    if (!room.data || !charge(g, f)) {
        f->outcome = GP_DECODER_OUT_OF_MEMORY;
        return gp_bytes("", 0);
    }
    f->stream->has_light_serial_decoder = f->outcome != GP_MID_SERIES && f->charged < GP_MIB;
    size_t made = room.size - f->call.out_length;
    f->may_have_more = made > 0 || f->call.verified > 0;
    return gp_bytes(room.data, made);
}

static bool check_outcome(gp_gen *g, const struct decode *f)
{
    f->stream->members += f->call.verified + (f->outcome == GP_MEMBER_END);
    if (f->outcome == GP_DAMAGED) {
        return fail(g, f, "damaged: ", f->call.problem);
    }
    return f->outcome != GP_DECODER_OUT_OF_MEMORY || gp_fail_memory(g);
}

static bool check_end(gp_gen *g, const struct decode *f)
{
    if (f->outcome == GP_MEMBER_END) {
        return check_padding(g, f);
    }
    return fail(g, f, "cut off", f->outcome == GP_MID_SERIES ? ": it has no BGZF end marker" : "");
}

GP_GENERATOR(decode, struct decode, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f) && gp_keep_buffer(g, &f->own));
    for (;;) {
        pull(g, f);
        while (has_work(f)) {
            GP_REQUIRE(g, check_padding(g, f) && check_opening(g, f));
            gp_value decoded;
            decoded = decode_some(g, f);
            if (decoded.length > 0) {
                GP_YIELD(g, decoded);
            }
            GP_REQUIRE(g, check_outcome(g, f));
        }
        if (f->call.draining && gp_ended(gp_input(g))) {
            break;
        }
        if (f->call.draining) {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_REQUIRE(g, check_end(g, f));
    GP_FINALLY(g);
    gp_budget_return(gp_budget_of(g), f->charged);
    GP_END(g);
}

gp_gen *gp_decode(gp_gen *chunks, gp_stream *stream, const gp_codec *codec)
{
    return gp_own(GP_NEW(decode, .stream = stream, .codec = codec), chunks);
}
