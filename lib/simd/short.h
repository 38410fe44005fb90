/* Searching and copying short texts, inline, with the vectors that every target has. */
#ifndef GP_SHORT_H
#define GP_SHORT_H

#include "lib/base/eight.h"

#include <string.h>

#if defined(GP_X86_KERNELS)
#include <emmintrin.h>
#elif defined(GP_NEON_KERNELS)
#include <arm_neon.h>
#endif

typedef signed char gp_sixteen __attribute__((vector_size(16)));

GP_HOT_INLINE gp_sixteen gp_load_sixteen(const char *text)
{
    gp_sixteen bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

GP_HOT_INLINE gp_sixteen gp_sixteen_of(char byte)
{
    return (gp_sixteen){0} + (signed char)byte;
}

/* A text of one to sixteen bytes, with some of them repeated to fill the vector. */
GP_HOT_INLINE gp_sixteen gp_load_some(const char *text, size_t length)
{
    typedef uint32_t four_words __attribute__((vector_size(16)));
    if (length < sizeof(uint32_t)) {
        const unsigned char *bytes = (const unsigned char *)text;
        uint32_t word = bytes[0] * 0x101U | (uint32_t)bytes[length / 2] << 16 |
                        (uint32_t)bytes[length - 1] << 24;
        return (gp_sixteen)(four_words){word, word, word, word};
    }
    const size_t last = length - sizeof(uint32_t);
    const size_t step = gp_min(last, sizeof(uint32_t));
    uint32_t words[4];
    memcpy(&words[0], text, sizeof *words);
    memcpy(&words[1], text + step, sizeof *words);
    memcpy(&words[2], text + last - step, sizeof *words);
    memcpy(&words[3], text + last, sizeof *words);
    return (gp_sixteen)(four_words){words[0], words[1], words[2], words[3]};
}

/* A bit for each byte of a comparison's result. */
GP_HOT_INLINE unsigned gp_sixteen_mask(gp_sixteen matches)
{
#if defined(GP_X86_KERNELS)
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#elif defined(GP_NEON_KERNELS)
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8((uint8x16_t)matches, weights);
    return vaddv_u8(vget_low_u8(bits)) | (unsigned)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < sizeof matches; i++) {
        mask |= (unsigned)(matches[i] & 1) << i;
    }
    return mask;
#endif
}

/* How many bytes of a comparison's result are set. */
GP_HOT_INLINE size_t gp_sixteen_count(gp_sixteen matches)
{
    typedef uint64_t two_words __attribute__((vector_size(16)));
    const two_words ones = (two_words)(matches & 1);
    return (size_t)((ones[0] + ones[1]) * GP_EVERY_BYTE >> 56);
}

typedef gp_sixteen gp_byte_test(gp_sixteen bytes, const void *context);

/* Whether the test picks any byte of the text, which needs no padding. The test should be static
 * inline, so that no call is left. */
GP_HOT_INLINE bool gp_holds_any(const char *text, size_t length, gp_byte_test *test,
                                const void *context)
{
    if (length <= sizeof(gp_sixteen)) {
        return length > 0 && gp_sixteen_mask(test(gp_load_some(text, length), context)) != 0;
    }
    const char *last = text + length - sizeof(gp_sixteen);
    for (; text < last; text += sizeof(gp_sixteen)) {
        if (gp_sixteen_mask(test(gp_load_sixteen(text), context)) != 0) {
            return true;
        }
    }
    return gp_sixteen_mask(test(gp_load_sixteen(last), context)) != 0;
}

/* The first of either byte, or else `end`, which padding must follow. */
GP_HOT_INLINE const char *gp_find_either(const char *at, const char *end, char one, char other)
{
    for (; at < end; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(at);
        unsigned found =
            gp_sixteen_mask((bytes == (signed char)one) | (bytes == (signed char)other));
        if (found != 0) {
            at += __builtin_ctz(found);
            break;
        }
    }
    return at < end ? at : end;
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

/* The first and the last so many bytes, which may overlap, cover any length up to twice that. */
GP_HOT_INLINE void gp_copy_ends(char *out, const char *text, size_t length, size_t size)
{
    memcpy(out, text, size);
    memcpy(out + length - size, text + length - size, size);
}

GP_HOT_INLINE bool gp_same_ends(const char *a, const char *b, size_t length, size_t size)
{
    return memcmp(a, b, size) == 0 && memcmp(a + length - size, b + length - size, size) == 0;
}

/* memcpy, and memcmp for equality, with no call for a short text. They need no padding. */
GP_HOT_INLINE void gp_copy_short(char *out, const char *text, size_t length)
{
    if (length > 32) {
        memcpy(out, text, length);
    } else if (length > 16) {
        gp_copy_ends(out, text, length, 16);
    } else if (length >= 4) {
        /* Four moves, so that no branch depends on the length. */
        const size_t step = gp_min(length - 4, 4);
        gp_copy_ends(out, text, length, 4);
        memcpy(out + step, text + step, 4);
        memcpy(out + length - 4 - step, text + length - 4 - step, 4);
    } else if (length >= 2) {
        gp_copy_ends(out, text, length, 2);
    } else if (length == 1) {
        *out = *text;
    }
}

GP_HOT_INLINE bool gp_same_short(const char *a, const char *b, size_t length)
{
    if (length > 16) {
        return length > 32 ? memcmp(a, b, length) == 0 : gp_same_ends(a, b, length, 16);
    }
    if (length >= 8) {
        return gp_same_ends(a, b, length, 8);
    }
    if (length >= 2) {
        return length >= 4 ? gp_same_ends(a, b, length, 4) : gp_same_ends(a, b, length, 2);
    }
    return length == 0 || *a == *b;
}

#endif
