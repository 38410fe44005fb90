/* Inflating gzip with zlib. */
#include "stages/codecs/codec.h"

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_ONLY (16 + MAX_WBITS)

static void end(void *inflater)
{
    inflateEnd(inflater);
}

static void *start(gp_gen *g)
{
    z_stream *inflater = gp_alloc(g, 1, sizeof *inflater);
    if (inflater && inflateInit2(inflater, GZIP_ONLY) != Z_OK) {
        gp_fail_memory(g);
        return NULL;
    }
    return inflater && gp_defer(g, end, inflater) ? inflater : NULL;
}

static gp_decoded decode(void *state, gp_decoding *call)
{
    z_stream *inflater = state;
    inflater->next_in = (const Bytef *)call->in;
    inflater->avail_in = (uInt)call->in_length;
    inflater->next_out = (Bytef *)call->out;
    inflater->avail_out = (uInt)call->out_length;
    int status = inflate(inflater, Z_NO_FLUSH);
    *call = (gp_decoding){(const char *)inflater->next_in, inflater->avail_in,
                          (char *)inflater->next_out, inflater->avail_out,
                          inflater->msg ? inflater->msg : "invalid data"};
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
        return GP_DAMAGED;
    }
}

const gp_decoder gp_zlib_decoder = {start, decode};
