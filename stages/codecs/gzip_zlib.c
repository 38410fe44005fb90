/* Inflating gzip with zlib. */
#include "stages/codecs/codec.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_ONLY (16 + MAX_WBITS)
#define STATE_AND_WINDOW (40 * GP_KIB)

static void *start(gp_means means)
{
    (void)means;
    z_stream *inflater = calloc(1, sizeof *inflater);
    if (inflater && inflateInit2(inflater, GZIP_ONLY) != Z_OK) {
        free(inflater);
        return NULL;
    }
    return inflater;
}

static gp_decoded decode(void *state, gp_decoding *call)
{
    z_stream *inflater = state;
    inflater->next_in = (const Bytef *)call->in;
    inflater->avail_in = (uInt)call->in_length;
    inflater->next_out = (Bytef *)call->out;
    inflater->avail_out = (uInt)call->out_length;
    int status = inflate(inflater, Z_NO_FLUSH);
    gp_decoding_leave(call, inflater->avail_in, inflater->avail_out);
    switch (status) {
    case Z_OK:
    case Z_BUF_ERROR:
        return GP_MID_MEMBER;
    case Z_STREAM_END:
        inflateReset(inflater);
        return GP_MEMBER_END;
    case Z_MEM_ERROR:
        return GP_DECODER_OUT_OF_MEMORY;
    default:
        call->problem = inflater->msg ? inflater->msg : "invalid data";
        return GP_DAMAGED;
    }
}

static size_t memory(const void *state)
{
    (void)state;
    return STATE_AND_WINDOW;
}

static void end(void *inflater)
{
    inflateEnd(inflater);
    free(inflater);
}

const gp_decoder gp_zlib_decoder = {start, decode, memory, end};
