/* Eight bytes as one integer. Those of a text have the first in its lowest bits. */
#ifndef GP_EIGHT_H
#define GP_EIGHT_H

#include "lib/base/base.h"

#include <endian.h>
#include <string.h>

#define GP_EVERY_BYTE UINT64_C(0x0101010101010101)

GP_HOT_INLINE uint64_t gp_load_eight(const char *text)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes);
}

/* One to eight bytes, then zeros. Nothing after them is read. */
GP_HOT_INLINE uint64_t gp_load_few(const char *text, size_t length)
{
    uint32_t first;
    uint32_t last;
    if (length < sizeof first) {
        const unsigned char *bytes = (const unsigned char *)text;
        return bytes[0] | (uint64_t)bytes[length / 2] << 8 * (length / 2) |
               (uint64_t)bytes[length - 1] << 8 * (length - 1);
    }
    memcpy(&first, text, sizeof first);
    memcpy(&last, text + length - sizeof last, sizeof last);
    return le32toh(first) | (uint64_t)le32toh(last) << 8 * (length - sizeof last);
}

GP_HOT_INLINE void gp_store_eight(char *out, uint64_t bytes)
{
    bytes = htole64(bytes);
    memcpy(out, &bytes, sizeof bytes);
}

/* A sequence has the first in its highest bits, so the bytes order as the number does. */
static inline uint64_t gp_read_sequence(const char *bytes)
{
    return __builtin_bswap64(gp_load_eight(bytes));
}

static inline void gp_write_sequence(char *bytes, uint64_t number)
{
    gp_store_eight(bytes, __builtin_bswap64(number));
}

#endif
