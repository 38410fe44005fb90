/* The primitives of simd.h with NEON, which every AArch64 has. */
#ifndef GP_NEON_H
#define GP_NEON_H

#include <arm_neon.h>

#define GP_KERNEL(name) name##_neon
#define GP_HAS_LOOKUP

/* The bytes are dealt round: part p has bytes p, p + 4, p + 8, ... */
typedef uint8x16x4_t gp_word;

GP_HOT_INLINE gp_word gp_load_word(const char *text)
{
    return vld4q_u8((const uint8_t *)text);
}

/* NEON cannot gather top bits, but it can shift one vector into another. Lane i collects those of
 * bytes 4i to 4i + 3 in both of its nibbles, and then each pair of lanes narrows to one byte. */
GP_HOT_INLINE uint64_t gp_high_mask(gp_word word)
{
    uint8x16_t first_two = vsriq_n_u8(word.val[1], word.val[0], 1);
    uint8x16_t last_two = vsriq_n_u8(word.val[3], word.val[2], 1);
    uint8x16_t all_four = vsriq_n_u8(last_two, first_two, 2);
    uint8x16_t twice = vsriq_n_u8(all_four, all_four, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(twice), 4)), 0);
}

GP_HOT_INLINE uint64_t gp_equal_mask(gp_word word, char byte)
{
    uint8x16_t wanted = vdupq_n_u8((uint8_t)byte);
    return gp_high_mask((gp_word){{vceqq_u8(word.val[0], wanted), vceqq_u8(word.val[1], wanted),
                                   vceqq_u8(word.val[2], wanted), vceqq_u8(word.val[3], wanted)}});
}

GP_HOT_INLINE uint64_t gp_control_mask(gp_word word)
{
    uint8x16_t space = vdupq_n_u8(' ');
    return gp_high_mask((gp_word){{vcltq_u8(word.val[0], space), vcltq_u8(word.val[1], space),
                                   vcltq_u8(word.val[2], space), vcltq_u8(word.val[3], space)}});
}

typedef uint8_t gp_vector __attribute__((vector_size(16)));

/* Each byte, below 16, picks one of the table. */
GP_HOT_INLINE gp_vector gp_lookup(gp_vector table, gp_vector indices)
{
    return (gp_vector)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices);
}

GP_HOT_INLINE gp_vector gp_subtract_to_zero(gp_vector bytes, uint8_t amount)
{
    return (gp_vector)vqsubq_u8((uint8x16_t)bytes, vdupq_n_u8(amount));
}

#endif
