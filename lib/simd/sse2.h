/* The primitives of simd.h with SSE2, which every x86-64 has. */
#ifndef GP_SSE2_H
#define GP_SSE2_H

#include <emmintrin.h>

#define GP_KERNEL(name) name##_sse2

typedef struct gp_word {
    __m128i parts[4];
} gp_word;

GP_HOT_INLINE gp_word gp_load_word(const char *text)
{
    const __m128i *at = (const __m128i *)(const void *)text;
    return (gp_word){{_mm_loadu_si128(at), _mm_loadu_si128(at + 1), _mm_loadu_si128(at + 2),
                      _mm_loadu_si128(at + 3)}};
}

GP_HOT_INLINE uint64_t gp_high_mask(gp_word word)
{
    return (uint64_t)_mm_movemask_epi8(word.parts[0]) |
           (uint64_t)_mm_movemask_epi8(word.parts[1]) << 16 |
           (uint64_t)_mm_movemask_epi8(word.parts[2]) << 32 |
           (uint64_t)_mm_movemask_epi8(word.parts[3]) << 48;
}

GP_HOT_INLINE uint64_t gp_equal_mask(gp_word word, char byte)
{
    __m128i wanted = _mm_set1_epi8(byte);
    return gp_high_mask(
        (gp_word){{_mm_cmpeq_epi8(word.parts[0], wanted), _mm_cmpeq_epi8(word.parts[1], wanted),
                   _mm_cmpeq_epi8(word.parts[2], wanted), _mm_cmpeq_epi8(word.parts[3], wanted)}});
}

GP_HOT_INLINE uint64_t gp_control_mask(gp_word word)
{
    __m128i lift = _mm_set1_epi8(0x80 - ' ');
    return ~gp_high_mask(
        (gp_word){{_mm_adds_epu8(word.parts[0], lift), _mm_adds_epu8(word.parts[1], lift),
                   _mm_adds_epu8(word.parts[2], lift), _mm_adds_epu8(word.parts[3], lift)}});
}

#endif
