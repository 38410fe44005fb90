/* The primitives of simd.h with AVX-512, on processors new enough to have VBMI2. */
#ifndef GP_AVX512_H
#define GP_AVX512_H

#include <immintrin.h>

#define GP_KERNEL(name) name##_avx512
#define GP_HAS_CARRYLESS_MULTIPLY
#define GP_HAS_PUT_POSITIONS
#define GP_HAS_LOOKUP

typedef __m512i gp_word;

GP_HOT_INLINE gp_word gp_load_word(const char *text)
{
    return _mm512_loadu_si512(text);
}

GP_HOT_INLINE uint64_t gp_high_mask(gp_word word)
{
    return _mm512_movepi8_mask(word);
}

GP_HOT_INLINE uint64_t gp_equal_mask(gp_word word, char byte)
{
    return _mm512_cmpeq_epi8_mask(word, _mm512_set1_epi8(byte));
}

GP_HOT_INLINE uint64_t gp_control_mask(gp_word word)
{
    return _mm512_cmplt_epu8_mask(word, _mm512_set1_epi8(' '));
}

GP_HOT_INLINE uint32_t *gp_put_positions(uint32_t *out, uint32_t base, uint64_t mask)
{
    const __m512i counting = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    uint32_t *end = out + __builtin_popcountll(mask);
    __m512i indices = _mm512_mask_compress_epi8(counting, mask, counting);
    do {
        __m512i sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(indices));
        _mm512_storeu_si512(out, _mm512_add_epi32(sixteen, _mm512_set1_epi32((int)base)));
        indices = _mm512_alignr_epi32(indices, indices, 4);
        out += 16;
    } while (out < end);
    return end;
}

typedef uint8_t gp_vector __attribute__((vector_size(64)));

GP_HOT_INLINE gp_vector gp_lookup(gp_vector table, gp_vector indices)
{
    return (gp_vector)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
}

GP_HOT_INLINE gp_vector gp_subtract_to_zero(gp_vector bytes, uint8_t amount)
{
    return (gp_vector)_mm512_subs_epu8((__m512i)bytes, _mm512_set1_epi8((char)amount));
}

#endif
