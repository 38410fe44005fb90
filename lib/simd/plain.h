/* The primitives of simd.h in plain C, eight bytes at a time. */
#ifndef GP_PLAIN_H
#define GP_PLAIN_H

#include "lib/base/eight.h"

#define GP_KERNEL(name) name##_plain

typedef struct gp_word {
    uint64_t parts[8];
} gp_word;

GP_HOT_INLINE gp_word gp_load_word(const char *text)
{
    gp_word word;
    for (size_t i = 0; i < GP_COUNT(word.parts); i++) {
        word.parts[i] = gp_load_eight(text + i * sizeof *word.parts);
    }
    return word;
}

/* The multiplication moves the top bit of byte i to bit 56 + i. */
GP_HOT_INLINE uint64_t gp_high_mask(gp_word word)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < GP_COUNT(word.parts); i++) {
        uint64_t tops = (word.parts[i] >> 7) & GP_EVERY_BYTE;
        mask |= (tops * UINT64_C(0x0102040810204080)) >> 56 << (8 * i);
    }
    return mask;
}

GP_HOT_INLINE uint64_t gp_equal_mask(gp_word word, char byte)
{
    const uint64_t low_seven = 0x7F * GP_EVERY_BYTE;
    for (size_t i = 0; i < GP_COUNT(word.parts); i++) {
        uint64_t difference = word.parts[i] ^ ((unsigned char)byte * GP_EVERY_BYTE);
        word.parts[i] = ~(((difference & low_seven) + low_seven) | difference);
    }
    return gp_high_mask(word);
}

GP_HOT_INLINE uint64_t gp_control_mask(gp_word word)
{
    for (size_t i = 0; i < GP_COUNT(word.parts); i++) {
        word.parts[i] &= 0xE0 * GP_EVERY_BYTE;
    }
    return gp_equal_mask(word, 0);
}

#endif
