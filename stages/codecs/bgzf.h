/* BGZF, from section 4.1 of the SAM specification: small gzip members, called blocks, that state
 * their own size and so can be found without inflating them. An empty block ends the file. */
#ifndef GP_BGZF_H
#define GP_BGZF_H

#include "lib/base/base.h"

#include <string.h>

#define GP_BGZF_MOST_SIZE (64 * GP_KIB)   /* of a block, and of its text */
#define GP_BGZF_TEXT_SIZE ((size_t)65280) /* so that a block fits even if deflating enlarges it */

/* The gzip header, whose one extra field is followed by the block's size less one, in two bytes. */
#define GP_BGZF_MAGIC "\x1F\x8B\x08\x04"
#define GP_BGZF_FIELD "\x06\0BC\x02\0"
#define GP_BGZF_HEADER GP_BGZF_MAGIC "\0\0\0\0\0\xFF" GP_BGZF_FIELD
#define GP_BGZF_FIELD_AT 10
#define GP_BGZF_SIZE_AT 16
#define GP_BGZF_HEADER_SIZE 18

/* The CRC of the text and its length, in four bytes each. */
#define GP_BGZF_TRAILER_SIZE 8

#define GP_BGZF_END_MARKER GP_BGZF_HEADER "\x1B\0\x03\0\0\0\0\0\0\0\0\0"
#define GP_BGZF_END_MARKER_SIZE (sizeof GP_BGZF_END_MARKER - 1)

static inline size_t gp_little_endian(const char *at, size_t width)
{
    size_t number = 0;
    for (size_t i = 0; i < width; i++) {
        number |= (size_t)(uint8_t)at[i] << (8 * i);
    }
    return number;
}

static inline bool gp_is_bgzf_block(const char *header)
{
    return memcmp(header, GP_BGZF_MAGIC, sizeof GP_BGZF_MAGIC - 1) == 0 &&
           memcmp(header + GP_BGZF_FIELD_AT, GP_BGZF_FIELD, sizeof GP_BGZF_FIELD - 1) == 0;
}

static inline size_t gp_bgzf_block_size(const char *header)
{
    return gp_little_endian(header + GP_BGZF_SIZE_AT, 2) + 1;
}

static inline size_t gp_bgzf_text_size(const char *block)
{
    return gp_little_endian(block + gp_bgzf_block_size(block) - 4, 4);
}

struct gp_ring_slot;

/* Adds the block's text to the slot's output, which has room for it, only if all is well with it.
 */
bool gp_inflate_bgzf_block(struct gp_ring_slot *slot, const char *block);

#endif
