/* Searching and copying short texts, inline, with the vectors that every target has. */
#ifndef GP_SHORT_H
#define GP_SHORT_H

#include "lib/base/base.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef signed char gp_sixteen __attribute__((vector_size(16)));

GP_HOT_INLINE gp_sixteen gp_load_sixteen(const char *text)
{
    gp_sixteen bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* A bit for each byte of a comparison's result. */
GP_HOT_INLINE unsigned gp_sixteen_mask(gp_sixteen matches)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < sizeof matches; i++) {
        mask |= (unsigned)(matches[i] & 1) << i;
    }
    return mask;
#endif
}

/* Copies the text and tells whether it holds the byte. Both sides must be followed by padding. */
GP_HOT_INLINE bool gp_copy_finding(char *out, const char *text, size_t length, char byte)
{
    unsigned found = 0;
    for (;; out += 32, text += 32, length -= 32) {
        gp_sixteen low = gp_load_sixteen(text);
        gp_sixteen high = gp_load_sixteen(text + 16);
        memcpy(out, &low, sizeof low);
        memcpy(out + 16, &high, sizeof high);
        unsigned here = gp_sixteen_mask(low == (signed char)byte) |
                        gp_sixteen_mask(high == (signed char)byte) << 16;
        if (length <= 32) {
            return (found | (here & (unsigned)((UINT64_C(1) << length) - 1))) != 0;
        }
        found |= here;
    }
}

#endif
