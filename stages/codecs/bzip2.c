/* bzip2, with libbz2. Each stream is a member, and needs the library set up afresh. */
#include "stages/codecs/codec.h"

#include <bzlib.h>
#include <stdlib.h>

/* Memory is as the manual of bzip2 gives it, in terms of the size of a block. */
#define BLOCK_SIZE(level) ((size_t)(level)*100000)
#define MOST_LEVEL 9

struct coder {
    bz_stream stream;
    bool in_member;
    int level;
};

static void *start_decoder(gp_means means)
{
    (void)means;
    return calloc(1, sizeof(struct coder));
}

static gp_decoded decode(void *state, gp_decoding *call)
{
    struct coder *coder = state;
    bz_stream *stream = &coder->stream;
    coder->in_member = coder->in_member || BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK;
    if (!coder->in_member) {
        return GP_DECODER_OUT_OF_MEMORY;
    }
    stream->next_in = (char *)call->in;
    stream->avail_in = (unsigned)call->in_length;
    stream->next_out = call->out;
    stream->avail_out = (unsigned)call->out_length;
    int status = BZ2_bzDecompress(stream);
    gp_decoding_leave(call, stream->avail_in, stream->avail_out);
    switch (status) {
    case BZ_OK:
        return GP_MID_MEMBER;
    case BZ_STREAM_END:
        BZ2_bzDecompressEnd(stream);
        coder->in_member = false;
        return GP_MEMBER_END;
    case BZ_MEM_ERROR:
        return GP_DECODER_OUT_OF_MEMORY;
    case BZ_DATA_ERROR_MAGIC:
        call->problem = "a member has no bzip2 header";
        return GP_DAMAGED;
    default:
        call->problem = "invalid data or a wrong checksum";
        return GP_DAMAGED;
    }
}

static size_t decoder_memory(const void *state)
{
    (void)state;
    return 100 * GP_KIB + 4 * BLOCK_SIZE(MOST_LEVEL);
}

static void end_decoder(void *state)
{
    struct coder *coder = state;
    if (coder->in_member) {
        BZ2_bzDecompressEnd(&coder->stream);
    }
    free(coder);
}

const gp_decoder gp_bzip2_decoder = {start_decoder, decode, decoder_memory, end_decoder};

static size_t encoder_memory(int level)
{
    return 400 * GP_KIB + 8 * BLOCK_SIZE(level);
}

static void *start_encoder(int level)
{
    struct coder *coder = calloc(1, sizeof *coder);
    if (coder) {
        coder->level = level;
    }
    return coder;
}

/* Any flush ends the member: blocks do not end on a byte, so BZ_FLUSH would hold back some bits. */
static bool encode(void *state, gp_value text, gp_flush flush, gp_buffer *out)
{
    struct coder *coder = state;
    bz_stream *stream = &coder->stream;
    coder->in_member = coder->in_member || BZ2_bzCompressInit(stream, coder->level, 0, 0) == BZ_OK;
    if (!coder->in_member) {
        return false;
    }
    stream->next_in = (char *)text.text;
    stream->avail_in = text.length;
    int status;
    do {
        if (!gp_buffer_reserve(out, GP_CHUNK_SIZE)) {
            return false;
        }
        stream->next_out = gp_buffer_end(out);
        stream->avail_out = GP_CHUNK_SIZE;
        status = BZ2_bzCompress(stream, flush == GP_FLUSH_NONE ? BZ_RUN : BZ_FINISH);
        out->length += GP_CHUNK_SIZE - stream->avail_out;
    } while (status == BZ_FINISH_OK || (status == BZ_RUN_OK && stream->avail_in > 0));
    if (status == BZ_STREAM_END) {
        BZ2_bzCompressEnd(stream);
        coder->in_member = false;
    }
    return status == BZ_RUN_OK || status == BZ_STREAM_END;
}

static void end_encoder(void *state)
{
    struct coder *coder = state;
    if (coder->in_member) {
        BZ2_bzCompressEnd(&coder->stream);
    }
    free(coder);
}

const gp_compressor gp_bzip2_encoder = {
    .least_level = 1,
    .default_level = MOST_LEVEL,
    .most_level = MOST_LEVEL,
    .memory = encoder_memory,
    .start = start_encoder,
    .encode = encode,
    .end = end_encoder,
};
