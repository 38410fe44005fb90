/* Inflating gzip with ISA-L, which is about three times as fast as zlib. */
#include "stages/codecs/codec.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#define RESERVED_FLAGS 0xE0

/* Left to itself, ISA-L parses a header that is split across reads with uninitialised memory.
 * So the header is read apart, into a struct that lasts and is zeroed for each member. */
struct inflater {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool in_body;
};

static void start_member(struct inflater *inflater)
{
    isal_inflate_reset(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    memset(&inflater->header, 0, sizeof inflater->header);
    inflater->in_body = false;
}

static void *start(gp_means means)
{
    (void)means;
    struct inflater *inflater = calloc(1, sizeof *inflater);
    if (inflater) {
        isal_inflate_init(&inflater->state);
        start_member(inflater);
    }
    return inflater;
}

static const char *describe(int status)
{
    switch (status) {
    case ISAL_INCORRECT_CHECKSUM:
        return "its checksum or length is wrong";
    case ISAL_INVALID_WRAPPER:
    case ISAL_UNSUPPORTED_METHOD:
        return "a member has no gzip header";
    default:
        return "invalid data";
    }
}

static int inflate_some(struct inflater *inflater)
{
    if (!inflater->in_body) {
        int status = isal_read_gzip_header(&inflater->state, &inflater->header);
        if (status != ISAL_DECOMP_OK) {
            return status == ISAL_END_INPUT ? ISAL_DECOMP_OK : status;
        }
        if (inflater->header.flags & RESERVED_FLAGS) {
            return ISAL_INVALID_WRAPPER;
        }
        inflater->in_body = true;
    }
    return isal_inflate(&inflater->state);
}

static gp_decoded decode(void *context, gp_decoding *call)
{
    struct inflater *inflater = context;
    struct inflate_state *state = &inflater->state;
    state->next_in = (uint8_t *)call->in;
    state->avail_in = (uint32_t)call->in_length;
    state->next_out = (uint8_t *)call->out;
    state->avail_out = (uint32_t)call->out_length;
    int status = inflate_some(inflater);
    /* After an error, avail_in may have wrapped around. */
    gp_decoding_leave(call, status == ISAL_DECOMP_OK ? state->avail_in : 0, state->avail_out);
    if (status != ISAL_DECOMP_OK) {
        call->problem = describe(status);
        return GP_DAMAGED;
    }
    if (state->block_state != ISAL_BLOCK_FINISH) {
        return GP_MID_MEMBER;
    }
    start_member(inflater);
    return GP_MEMBER_END;
}

static size_t memory(const void *state)
{
    (void)state;
    return sizeof(struct inflater);
}

const gp_decoder gp_isal_decoder = {start, decode, memory, free};
