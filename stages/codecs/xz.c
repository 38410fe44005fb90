/* xz, with liblzma. Each stream is a member. */
#include "stages/codecs/codec.h"

#include <lzma.h>
#include <stdlib.h>

struct decoder {
    lzma_stream stream;
    bool in_member;
};

static void *start_decoder(gp_means means)
{
    (void)means;
    return calloc(1, sizeof(struct decoder));
}

/* Keeps the memory of the member before. The budget is the only limit. */
static bool start_member(lzma_stream *stream)
{
    return lzma_stream_decoder(stream, UINT64_MAX, LZMA_TELL_UNSUPPORTED_CHECK) == LZMA_OK;
}

static const char *describe(lzma_ret status)
{
    switch (status) {
    case LZMA_FORMAT_ERROR:
        return "a member has no xz header";
    case LZMA_OPTIONS_ERROR:
    case LZMA_UNSUPPORTED_CHECK:
        return "it names an unknown filter or kind of checksum";
    default:
        return "invalid data or a wrong checksum";
    }
}

static gp_decoded decode(void *state, gp_decoding *call)
{
    struct decoder *decoder = state;
    lzma_stream *stream = &decoder->stream;
    decoder->in_member = decoder->in_member || start_member(stream);
    if (!decoder->in_member) {
        return GP_DECODER_OUT_OF_MEMORY;
    }
    stream->next_in = (const uint8_t *)call->in;
    stream->avail_in = call->in_length;
    stream->next_out = (uint8_t *)call->out;
    stream->avail_out = call->out_length;
    lzma_ret status = lzma_code(stream, LZMA_RUN);
    gp_decoding_leave(call, stream->avail_in, stream->avail_out);
    switch (status) {
    case LZMA_OK:
    case LZMA_BUF_ERROR:
        return GP_MID_MEMBER;
    case LZMA_STREAM_END:
        decoder->in_member = false;
        return GP_MEMBER_END;
    case LZMA_MEM_ERROR:
        return GP_DECODER_OUT_OF_MEMORY;
    default:
        call->problem = describe(status);
        return GP_DAMAGED;
    }
}

static size_t decoder_memory(const void *state)
{
    const struct decoder *decoder = state;
    return (size_t)lzma_memusage(&decoder->stream);
}

static void end_decoder(void *state)
{
    struct decoder *decoder = state;
    lzma_end(&decoder->stream);
    free(decoder);
}

const gp_decoder gp_xz_decoder = {start_decoder, decode, decoder_memory, end_decoder};

static size_t encoder_memory(int level)
{
    return (size_t)lzma_easy_encoder_memusage((uint32_t)level);
}

static void end_encoder(void *stream)
{
    lzma_end(stream);
    free(stream);
}

static void *start_encoder(int level)
{
    lzma_stream *stream = calloc(1, sizeof *stream);
    if (stream && lzma_easy_encoder(stream, (uint32_t)level, LZMA_CHECK_CRC64) != LZMA_OK) {
        end_encoder(stream);
        return NULL;
    }
    return stream;
}

static bool encode(void *state, gp_value text, gp_flush flush, gp_buffer *out)
{
    static const lzma_action actions[] = {
        [GP_FLUSH_NONE] = LZMA_RUN,
        [GP_FLUSH_NOW] = LZMA_SYNC_FLUSH,
        [GP_FLUSH_END] = LZMA_FINISH,
    };
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)text.text;
    stream->avail_in = text.length;
    lzma_ret status;
    do {
        if (!gp_buffer_reserve(out, GP_CHUNK_SIZE)) {
            return false;
        }
        stream->next_out = (uint8_t *)gp_buffer_end(out);
        stream->avail_out = GP_CHUNK_SIZE;
        status = lzma_code(stream, actions[flush]);
        out->length += GP_CHUNK_SIZE - stream->avail_out;
    } while (status == LZMA_OK && (stream->avail_in > 0 || flush != GP_FLUSH_NONE));
    return status == LZMA_OK || status == LZMA_STREAM_END;
}

const gp_compressor gp_xz_encoder = {
    .least_level = 0,
    .default_level = LZMA_PRESET_DEFAULT,
    .most_level = 9,
    .memory = encoder_memory,
    .start = start_encoder,
    .encode = encode,
    .end = end_encoder,
};
