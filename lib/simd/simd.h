/* What kernels are written with: a word of 64 bytes becomes masks of 64 bits, the first byte in the
 * lowest bit. Each instruction set's header provides:
 *
 *   gp_word  gp_load_word(const char *text)
 *   uint64_t gp_equal_mask(gp_word word, char byte)
 *   uint64_t gp_high_mask(gp_word word)              the bytes that are not ASCII
 *   uint64_t gp_control_mask(gp_word word)           the bytes below a space
 *
 * and, where it can do better than the versions below, says so with GP_HAS_... */
#ifndef GP_SIMD_H
#define GP_SIMD_H

#include "lib/simd/isa.h"

#include <string.h>

#define GP_WORD 64

#if defined(GP_COMPILING_AVX512)
#include "lib/simd/avx512.h"
#elif defined(GP_COMPILING_AVX2)
#include "lib/simd/avx2.h"
#elif defined(GP_COMPILING_SSE2)
#include "lib/simd/sse2.h"
#elif defined(GP_COMPILING_NEON)
#include "lib/simd/neon.h"
#else
#include "lib/simd/plain.h"
#endif

/* Each bit becomes the parity of itself and all below it: quotes become "inside quotes". */
GP_HOT_INLINE uint64_t gp_prefix_xor(uint64_t mask)
{
#ifdef GP_HAS_CARRYLESS_MULTIPLY
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
#else
    for (unsigned shift = 1; shift < GP_WORD; shift *= 2) {
        mask ^= mask << shift;
    }
    return mask;
#endif
}

GP_HOT_INLINE size_t gp_count_bits(uint64_t mask)
{
    return (size_t)__builtin_popcountll(mask);
}

/* The first `count` bits, of at most 64. */
GP_HOT_INLINE uint64_t gp_low_bits(size_t count)
{
    return count < GP_WORD ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

#ifndef GP_HAS_PUT_POSITIONS
#ifndef GP_HAS_LOWEST_BIT
/* The index of the lowest bit that is set; anything if there is none. */
GP_HOT_INLINE uint32_t gp_lowest_bit(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask | UINT64_C(1) << 63);
}
#endif

GP_HOT_INLINE uint64_t gp_put_six_positions(uint32_t *out, uint32_t base, uint64_t mask)
{
#pragma GCC unroll 6
    for (size_t i = 0; i < 6; i++) {
        out[i] = base + gp_lowest_bit(mask);
        mask &= mask - 1;
        __asm__("" ::: "memory"); /* gathering these into one vector store is slower */
    }
    return mask;
}

/* Appends base + the index of each bit that is set. It may write anywhere in the next 72 places:
 * writing too many is cheaper than a branch that cannot be predicted. */
GP_HOT_INLINE uint32_t *gp_put_positions(uint32_t *out, uint32_t base, uint64_t mask)
{
    uint32_t *end = out + gp_count_bits(mask);
    mask = gp_put_six_positions(out, base, mask);
    mask = gp_put_six_positions(out + 6, base, mask);
    for (out += 12; out < end; out += 6) {
        mask = gp_put_six_positions(out, base, mask);
    }
    return end;
}
#endif

#endif
