/* Zstandard, with libzstd. Each frame, skippable or not, is a member. */
#include "stages/codecs/codec.h"

#include <zstd.h>
#include <zstd_errors.h>

#define MOST_LEVEL 19

static void *start_decoder(gp_means means)
{
    (void)means;
    ZSTD_DCtx *decoder = ZSTD_createDCtx();
    if (decoder) {
        /* The budget limits the window, rather than the library's default. */
        int most = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
        ZSTD_DCtx_setParameter(decoder, ZSTD_d_windowLogMax, most);
    }
    return decoder;
}

static gp_decoded decode(void *decoder, gp_decoding *call)
{
    ZSTD_inBuffer in = {call->in, call->in_length, 0};
    ZSTD_outBuffer out = {call->out, call->out_length, 0};
    size_t status = ZSTD_decompressStream(decoder, &out, &in);
    gp_decoding_leave(call, in.size - in.pos, out.size - out.pos);
    if (!ZSTD_isError(status)) {
        return status == 0 ? GP_MEMBER_END : GP_MID_MEMBER;
    }
    call->problem = ZSTD_getErrorName(status);
    return ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation ? GP_DECODER_OUT_OF_MEMORY
                                                                     : GP_DAMAGED;
}

static size_t decoder_memory(const void *decoder)
{
    return ZSTD_sizeof_DCtx(decoder);
}

static void end_decoder(void *decoder)
{
    ZSTD_freeDCtx(decoder);
}

const gp_decoder gp_zstd_decoder = {start_decoder, decode, decoder_memory, end_decoder};

/* The stable interface tells this only once the memory is in use. A test checks the figures. */
static size_t encoder_memory(int level)
{
    static const uint8_t mib[MOST_LEVEL] = {2,  3,  4,  5,  7,  7,  10, 10, 18, 30,
                                            30, 54, 38, 54, 70, 38, 58, 58, 90};
    return mib[level - 1] * GP_MIB;
}

static void *start_encoder(int level)
{
    ZSTD_CCtx *encoder = ZSTD_createCCtx();
    if (encoder) {
        ZSTD_CCtx_setParameter(encoder, ZSTD_c_compressionLevel, level);
        ZSTD_CCtx_setParameter(encoder, ZSTD_c_checksumFlag, 1);
    }
    return encoder;
}

static bool encode(void *encoder, gp_value text, gp_flush flush, gp_buffer *out)
{
    static const ZSTD_EndDirective directives[] = {
        [GP_FLUSH_NONE] = ZSTD_e_continue,
        [GP_FLUSH_NOW] = ZSTD_e_flush,
        [GP_FLUSH_END] = ZSTD_e_end,
    };
    ZSTD_inBuffer in = {text.text, text.length, 0};
    size_t held_back;
    do {
        if (!gp_buffer_reserve(out, GP_CHUNK_SIZE)) {
            return false;
        }
        ZSTD_outBuffer room = {gp_buffer_end(out), GP_CHUNK_SIZE, 0};
        held_back = ZSTD_compressStream2(encoder, &room, &in, directives[flush]);
        if (ZSTD_isError(held_back)) {
            return false;
        }
        out->length += room.pos;
    } while (in.pos < in.size || (flush != GP_FLUSH_NONE && held_back > 0));
    return true;
}

static void end_encoder(void *encoder)
{
    ZSTD_freeCCtx(encoder);
}

const gp_compressor gp_zstd_encoder = {
    .least_level = 1,
    .default_level = ZSTD_CLEVEL_DEFAULT,
    .most_level = MOST_LEVEL,
    .memory = encoder_memory,
    .start = start_encoder,
    .encode = encode,
    .end = end_encoder,
};
