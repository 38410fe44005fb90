/* The one loop that drives every decoder: members, padding, damage and truncation. */
#include "stages/codecs/codec.h"

struct decode {
    gp_stream *stream;
    const gp_codec *codec;
    void *state;
    gp_decoding call;
    gp_buffer own;
    gp_decoded outcome;
    bool out_was_full; /* so the decoder may have more, even with no input */
};

static bool fail(gp_gen *g, const struct decode *f, const char *verdict, const char *detail)
{
    gp_place place = {.file = f->stream->name, .stage = "decompress"};
    return gp_raise(
        g, gp_error_new(GP_EDATA, place, "the %s stream is %s%s", f->codec->name, verdict, detail));
}

/* Tapes and some tools pad a file with zeros. No member starts with one. */
static void skip_padding(gp_decoding *call)
{
    while (call->in_length > 0 && call->in[0] == '\0') {
        call->in++;
        call->in_length--;
    }
}

static bool has_work(struct decode *f)
{
    if (f->outcome == GP_MEMBER_END) {
        skip_padding(&f->call);
        return f->call.in_length > 0;
    }
    return f->call.in_length > 0 || f->out_was_full;
}

static gp_value decode_some(struct decode *f)
{
    gp_room room = gp_stream_room(f->stream, &f->own);
    f->call.out = room.data;
    f->call.out_length = room.size;
    f->outcome =
        room.data ? f->codec->decoder->decode(f->state, &f->call) : GP_DECODER_OUT_OF_MEMORY;
    f->out_was_full = f->call.out_length == 0;
    return gp_bytes(room.data, room.size - f->call.out_length);
}

static bool check_outcome(gp_gen *g, const struct decode *f)
{
    f->stream->members += f->outcome == GP_MEMBER_END;
    if (f->outcome == GP_DAMAGED) {
        return fail(g, f, "damaged: ", f->call.problem);
    }
    return f->outcome != GP_DECODER_OUT_OF_MEMORY || gp_fail_memory(g);
}

static void *start(gp_gen *g, const struct decode *f)
{
    if (!f->codec->decoder) {
        fail(g, f, "of no use here: ", "this build of genpipe has no decoder for it");
        return NULL;
    }
    return f->codec->decoder->start(g);
}

GP_GENERATOR(decode, struct decode, g, f)
{
    GP_BEGIN(g);
    f->state = start(g, f);
    GP_REQUIRE(g, f->state && gp_keep_buffer(g, &f->own));
    GP_EACH(g, chunk, gp_input(g)) {
        f->call.in = chunk.text;
        f->call.in_length = chunk.length;
        while (has_work(f)) {
            gp_value decoded;
            decoded = decode_some(f);
            if (decoded.length > 0) {
                GP_YIELD(g, decoded);
            }
            GP_REQUIRE(g, check_outcome(g, f));
        }
    }
    GP_REQUIRE(g, f->outcome == GP_MEMBER_END || fail(g, f, "cut off", ""));
    GP_END(g);
}

gp_gen *gp_decode(gp_gen *chunks, gp_stream *stream, const gp_codec *codec)
{
    return gp_own(GP_NEW(decode, .stream = stream, .codec = codec), chunks);
}
