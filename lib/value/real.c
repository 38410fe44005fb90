#include "lib/value/real.h"

#include <float.h>

#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023
#define LOWEST_POWER (-352)
#define POWER_STEP 16

/* The first 128 bits, rounded up, of 1e-352, 1e-336, ... 1e320. */
static const uint64_t coarse_powers[][2] = {
    {0xCD42A11346F34F7D, 0x0092757BF2623728}, {0xE3E27A444D8D98B7, 0xFD1B1B2308169B26},
    {0xFD00B897478238D0, 0x8920B098955522B5}, {0x8C71DCD9BA0B4925, 0x9FF0C08B7F1D0B15},
    {0x9BECCE62836AC577, 0x4EE367F9430AEC33}, {0xAD1C8EAB5EE43B66, 0xDA3243650005EED0},
    {0xC0314325637A1939, 0xFA911155FEFB5309}, {0xD5605FCDCF32E1D6, 0xFB1E4A9A90880A65},
    {0xECE53CEC4A314EBD, 0xA4F8BF5635246429}, {0x8380DEA93DA4BC60, 0x4247CB9E59F71E6E},
    {0x91FF83775423CC06, 0x7B6306A34627DDD0}, {0xA21727DB38CB002F, 0xB8ADA00E5A506A7D},
    {0xB3F4E093DB73A093, 0x59ED216765690F57}, {0xC7CABA6E7C5382C8, 0xFE64A52EE96B8FC1},
    {0xDDD0467C64BCE4A0, 0xAC7CB3F6D05DDBDF}, {0xF64335BCF065D37D, 0x4D4617B5FF4A16D6},
    {0x88B402F7FD75539B, 0x11DBCB0218EBB415}, {0x97C560BA6B0919A5, 0xDCCD879FC967D41B},
    {0xA87FEA27A539E9A5, 0x3F2398D747B36225}, {0xBB127C53B17EC159, 0x5560C018580D5D53},
    {0xCFB11EAD453994BA, 0x67DE18EDA5814AF3}, {0xE69594BEC44DE15B, 0x4C2EBE687989A9B4},
    {0x8000000000000000, 0x0000000000000000}, {0x8E1BC9BF04000000, 0x0000000000000000},
    {0x9DC5ADA82B70B59D, 0xF020000000000000}, {0xAF298D050E4395D6, 0x9670B12B7F410000},
    {0xC2781F49FFCFA6D5, 0x3CBF6B71C76B25FC}, {0xD7E77A8F87DAF7FB, 0xDC33745EC97BE907},
    {0xEFB3AB16C59B14A2, 0xC5CFE94EF3EA101F}, {0x850FADC09923329E, 0x03E2CF6BC604DDB1},
    {0x93BA47C980E98CDF, 0xC66F336C36B10138}, {0xA402B9C5A8D3A6E7, 0x5F16206C9C6209A7},
    {0xB616A12B7FE617AA, 0x577B986B314D600A}, {0xCA28A291859BBF93, 0x7D7B8F7503CFDCFF},
    {0xE070F78D3927556A, 0x85BBE253F47B1418}, {0xF92E0C3537826145, 0xA7709A56CCDF8A83},
    {0x8A5296FFE33CC92F, 0x82BD6B70D99AAA70}, {0x9991A6F3D6BF1765, 0xACCA6DA1E0A8EF2A},
    {0xAA7EEBFB9DF9DE8D, 0xDDBB901B98FEEAB8}, {0xBD49D14AA79DBC82, 0x4B2D8644D8A74E19},
    {0xD226FC195C6A2F8C, 0x73832EEC6FFF3112}, {0xE950DF20247C83FD, 0x47C6B82EF32A206A},
    {0x81842F29F2CCE375, 0xE6A1158300D46641},
};

/* Rounded down. */
static int log2_of_power_of_ten(int exponent)
{
    return exponent * 1741647 >> 19;
}

static uint64_t small_power_of_ten(int exponent)
{
    return (uint64_t)gp_powers_of_ten[exponent] << (63 - log2_of_power_of_ten(exponent));
}

/* 10^exponent, shifted until its top bit is set. It may be too large, by at most four. */
GP_HOT_INLINE gp_uint128 power_of_ten(int exponent)
{
    if (exponent >= 0 && exponent <= GP_SMALL_DIGITS) {
        return (gp_uint128)small_power_of_ten(exponent) << 64;
    }
    const unsigned index = (unsigned)(exponent - LOWEST_POWER);
    const uint64_t *coarse = coarse_powers[index / POWER_STEP];
    const uint64_t fine = small_power_of_ten((int)(index % POWER_STEP));
    gp_uint128 power = (gp_uint128)coarse[0] * fine + ((gp_uint128)coarse[1] * fine >> 64);
    return (power << (1 - (power >> 127))) + 2;
}

static int leading_zeros(gp_uint128 n)
{
    uint64_t high = (uint64_t)(n >> 64);
    return high != 0 ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)n);
}

/* The top half of the product, too small by less than three. */
static gp_uint128 high_product(gp_uint128 a, gp_uint128 b)
{
    const gp_uint128 a_high = a >> 64;
    const gp_uint128 b_high = b >> 64;
    return a_high * b_high + (a_high * (uint64_t)b >> 64) + (b_high * (uint64_t)a >> 64);
}

bool gp_nearest_double(gp_uint128 digits, int64_t exponent, double *real)
{
    if (digits == 0) {
        *real = 0;
        return true;
    }
    if (exponent < LOWEST_POWER || exponent > DBL_MAX_10_EXP) {
        return false;
    }
    const int zeros = leading_zeros(digits);
    const gp_uint128 product = high_product(digits << zeros, power_of_ten((int)exponent));
    const uint64_t high = (uint64_t)(product >> 64);
    const int carry = (int)(high >> 63);
    const int biased = EXPONENT_BIAS + 127 + carry + log2_of_power_of_ten((int)exponent) - zeros;

    /* The significand with one bit more, and the 64 bits after those. */
    const int spare = 62 + carry - (FRACTION_BITS + 1);
    const uint64_t halves = high >> spare;
    const uint64_t rest = high << (64 - spare) | (uint64_t)product >> spare;
    const bool near_halfway = rest == (halves & 1) - 1;
    if (near_halfway || biased < 1 || biased >= 2 * EXPONENT_BIAS) {
        return false;
    }
    uint64_t bits = ((uint64_t)(biased - 1) << FRACTION_BITS) + (halves + 1) / 2;
    memcpy(real, &bits, sizeof bits);
    return true;
}

/* The whole part of n * power / 2^128, made odd if there is a fraction. */
static uint64_t scaled_to_odd(uint64_t n, gp_uint128 power)
{
    gp_uint128 product = (power >> 64) * n + ((gp_uint128)(uint64_t)power * n >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* With no branch, for a choice that cannot be predicted. */
static uint64_t either(bool first, uint64_t a, uint64_t b)
{
    return b ^ ((a ^ b) & -(uint64_t)first);
}

/* Giulietti's method, Schubfach, whose paper shows that 126 bits of the power are enough. Scaled so
 * that the numbers which round to the double span from one unit to under ten, they include a whole
 * number, and at most one multiple of ten. */
gp_scientific gp_shortest_digits(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    const uint64_t hidden_bit = UINT64_C(1) << FRACTION_BITS;
    const int biased = (int)(bits >> FRACTION_BITS);
    const uint64_t significand = (bits & (hidden_bit - 1)) | (biased > 0 ? hidden_bit : 0);
    const int twos = (biased > 0 ? biased : 1) - EXPONENT_BIAS - FRACTION_BITS;
    const bool closer_below = significand == hidden_bit && biased > 1;

    /* The logarithm of the span, which is 2^twos or three quarters of that. */
    const int tens = (twos * 1262611 - (closer_below ? 524031 : 0)) >> 22;
    const gp_uint128 power = power_of_ten(-tens);
    const int shift = twos + log2_of_power_of_ten(-tens) + 1;

    /* These three count quarters. An odd significand loses the ties at its bounds. */
    const uint64_t odd = significand & 1;
    const uint64_t exact = scaled_to_odd(4 * significand << shift, power);
    const uint64_t least =
        scaled_to_odd((4 * significand - 2 + closer_below) << shift, power) + odd;
    const uint64_t most = scaled_to_odd((4 * significand + 2) << shift, power) - odd;

    const uint64_t shorter = most / 40;
    uint64_t nearest = (exact + 1 + (exact >> 2 & 1)) / 4;
    nearest += 4 * nearest < least;
    gp_scientific number = {either(40 * shorter >= least, 10 * shorter, nearest), tens};

    /* It has 16 digits or 17, unless the double is subnormal. */
    const uint64_t least_of_17 = (uint64_t)gp_powers_of_ten[GP_DOUBLE_DIGITS - 1];
    do {
        const bool is_short = number.digits < least_of_17;
        number.digits = either(is_short, 10 * number.digits, number.digits);
        number.exponent -= is_short;
    } while (biased == 0 && number.digits < least_of_17);
    return number;
}
