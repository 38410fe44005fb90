/* Eight digits at once: a loop over them would end at a place that cannot be predicted. They are
 * held as their values, one to a byte, with the last in the top byte. */
#ifndef GP_DIGITS_H
#define GP_DIGITS_H

#include "lib/base/eight.h"

#define GP_EIGHT_ZEROS ('0' * GP_EVERY_BYTE) /* XOR with this turns text to digits, and back */
#define GP_TEN_TO_THE_EIGHT 100000000

/* The top bit of each byte that is no digit, and perhaps of a 9 after one that is not ASCII. */
GP_HOT_INLINE uint64_t gp_other_than_digits(uint64_t digits)
{
    return (digits | (digits + 0x76 * GP_EVERY_BYTE)) & 0x80 * GP_EVERY_BYTE;
}

/* How many digits eight bytes start with, up to seven. */
GP_HOT_INLINE size_t gp_leading_digits(const char *text)
{
    uint64_t others = gp_other_than_digits(gp_load_eight(text) ^ GP_EIGHT_ZEROS);
    return (size_t)__builtin_ctzll(others | UINT64_C(1) << 63) / 8;
}

GP_HOT_INLINE uint32_t gp_join_digits(uint64_t digits)
{
    digits = digits * (10 * 0x100 + 1) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    digits = digits * (100 * 0x10000 + 1) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(digits * (10000 * UINT64_C(0x100000000) + 1) >> 32);
}

/* Each part becomes two: its quotient stays, and what remains moves up by so many bits. */
GP_HOT_INLINE uint64_t gp_split_parts(uint64_t parts, uint64_t quotients, uint64_t divisor,
                                      int bits)
{
    return (parts << bits) - quotients * ((divisor << bits) - 1);
}

/* The products divide all parts at once: by 100, and then by 10. */
GP_HOT_INLINE uint64_t gp_split_digits(uint32_t n)
{
    uint64_t fours = gp_split_parts(n, n / 10000, 10000, 32);
    uint64_t pairs = gp_split_parts(fours, fours * 10486 >> 20 & UINT64_C(0x7F0000007F), 100, 16);
    return gp_split_parts(pairs, pairs * 103 >> 10 & UINT64_C(0x000F000F000F000F), 10, 8);
}

typedef struct gp_piece {
    uint32_t value;
    uint32_t places;
    bool has_point;
    bool valid;
} gp_piece;

/* Digits among which there may be a point. */
GP_HOT_INLINE gp_piece gp_read_piece(uint64_t digits)
{
    /* A byte that is no digit must be the one point: those before it move up over it. */
    const uint64_t point = gp_other_than_digits(digits) >> 7;
    digits ^= point * ('.' ^ '0');
    const uint64_t before = digits & (point - (point != 0));
    return (gp_piece){
        .value = gp_join_digits(digits - before + (before << 8)),
        .places = 7 - (uint32_t)__builtin_ctzll(point | UINT64_C(1) << 56) / 8,
        .has_point = point != 0,
        .valid = ((point & (point - 1)) | (digits & point * 0xFF)) == 0,
    };
}

#endif
