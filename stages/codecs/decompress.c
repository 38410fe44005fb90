/* decompress: each stream through the codec that its first bytes name. */
#include "lib/io/units.h"
#include "stages/codecs/codec.h"
#include "stages/registry.h"

struct decompressed {
    gp_stream *stream;
    gp_buffer start;
    const gp_codec *codec;
    bool undecided;
};

/* The chunks once more from the top, after some have been looked at. */
static gp_gen *from_the_top(gp_gen *g, const struct decompressed *f)
{
    gp_gen *rest = gp_ref(gp_input(g));
    return f->start.length > 0 ? gp_prepend(gp_bytes(f->start.data, f->start.length), rest) : rest;
}

GP_GENERATOR(decompressed, struct decompressed, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->start));
    f->stream->wrapped = true;
    f->undecided = true;
    GP_EACH(g, chunk, gp_input(g)) {
        GP_REQUIRE(g, gp_buffer_append(&f->start, chunk.text, chunk.length) || gp_fail_memory(g));
        f->codec = gp_codec_of_bytes(gp_bytes(f->start.data, f->start.length), &f->undecided);
        if (f->codec || !f->undecided) {
            break;
        }
    }
    if (!f->codec && f->undecided) {
        /* Too short to tell. If its name says that it is compressed, it has been cut off. */
        f->codec = gp_codec_of_path(f->stream->name);
    }
    f->stream->wrapped = f->codec != NULL;
    f->stream->storage = f->codec ? f->codec->storage : &gp_plain_storage;
    if (f->codec) {
        GP_YIELD_FROM(g, gp_child(g, gp_decode(from_the_top(g, f), f->stream, f->codec)));
    } else {
        GP_YIELD_FROM(g, from_the_top(g, f));
    }
    GP_END(g);
}

static bool wrap(gp_gen *g, gp_stream *stream)
{
    stream->chunks = gp_child(g, gp_own(GP_NEW(decompressed, .stream = stream), stream->chunks));
    return stream->chunks || gp_fail_memory(g);
}

GP_GENERATOR(decompress, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_EACH(g, stream, gp_input(g)) {
        GP_REQUIRE(g, wrap(g, stream.pointer));
        GP_YIELD(g, stream);
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    (void)frame;
    gp_instance_of(g)->note = "the codec depends on the data";
    return true;
}

const gp_stage gp_decompress_stage = {
    .size = sizeof(gp_stage),
    .name = "decompress",
    .summary = "Decompresses what its first bytes show to be compressed; the rest passes through.",
    .example = "read orders.csv ! decompress ! count",
    .takes = GP_FLOW_FILES,
    .yields = GP_FLOW_STREAMS,
    .traits = GP_STAGE_IMPLIED,
    .generator = &decompress_generator,
    .setup = setup,
};

gp_gen *gp_decompress(gp_gen *input)
{
    return gp_add_stage(input, &gp_decompress_stage, NULL, NULL, NULL);
}
