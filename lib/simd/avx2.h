/* The primitives of simd.h with AVX2. */
#ifndef GP_AVX2_H
#define GP_AVX2_H

#include <immintrin.h>

#define GP_KERNEL(name) name##_avx2
#define GP_HAS_CARRYLESS_MULTIPLY
#define GP_HAS_LOWEST_BIT
#define GP_HAS_LOOKUP

typedef struct gp_word {
    __m256i low;
    __m256i high;
} gp_word;

GP_HOT_INLINE gp_word gp_load_word(const char *text)
{
    const __m256i *at = (const __m256i *)(const void *)text;
    return (gp_word){_mm256_loadu_si256(at), _mm256_loadu_si256(at + 1)};
}

GP_HOT_INLINE uint64_t gp_high_mask(gp_word word)
{
    return (uint32_t)_mm256_movemask_epi8(word.low) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(word.high) << 32;
}

GP_HOT_INLINE uint64_t gp_equal_mask(gp_word word, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    return gp_high_mask(
        (gp_word){_mm256_cmpeq_epi8(word.low, wanted), _mm256_cmpeq_epi8(word.high, wanted)});
}

GP_HOT_INLINE uint64_t gp_control_mask(gp_word word)
{
    __m256i lift = _mm256_set1_epi8(0x80 - ' ');
    return ~gp_high_mask(
        (gp_word){_mm256_adds_epu8(word.low, lift), _mm256_adds_epu8(word.high, lift)});
}

GP_HOT_INLINE uint32_t gp_lowest_bit(uint64_t mask)
{
    return (uint32_t)_tzcnt_u64(mask);
}

typedef uint8_t gp_vector __attribute__((vector_size(32)));

/* Each byte, below 16, picks one of the table, which repeats every 16 bytes. */
GP_HOT_INLINE gp_vector gp_lookup(gp_vector table, gp_vector indices)
{
    return (gp_vector)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
}

GP_HOT_INLINE gp_vector gp_subtract_to_zero(gp_vector bytes, uint8_t amount)
{
    return (gp_vector)_mm256_subs_epu8((__m256i)bytes, _mm256_set1_epi8((char)amount));
}

#endif
