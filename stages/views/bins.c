#include "stages/views/bins.h"

#include "lib/value/number.h"

#include <limits.h>

#define LEAST_EXPONENT (-350) /* below every digit of a double */
#define KEY_LIMIT INT64_C(1000000000000000000)
#define HUGE_EXPONENT 1000000000

bool gp_keep_bins(gp_gen *g, gp_bins *bins)
{
    bins->exponent = LEAST_EXPONENT;
    bins->finest = INT_MAX;
    bins->ring = gp_alloc(g, GP_BIN_COUNT, sizeof(gp_bin));
    bins->spare = bins->ring ? gp_alloc(g, GP_BIN_COUNT, sizeof(gp_bin)) : NULL;
    return bins->spare != NULL;
}

static int written_exponent(const char *at, const char *end)
{
    int64_t magnitude = 0;
    bool negative = false;
    for (; at < end; at++) {
        negative |= *at == '-';
        if (gp_is_digit(*at) && magnitude < HUGE_EXPONENT / 10) {
            magnitude = magnitude * 10 + (*at - '0');
        }
    }
    return (int)(negative ? -magnitude : magnitude);
}

/* The first 18 digits of a number's text, rounded down. */
static gp_scaled leading_digits(gp_value text, bool *exact)
{
    gp_scaled scaled = {0};
    bool negative = false;
    bool in_fraction = false;
    const char *at = text.text;
    const char *end = at + text.length;
    for (; at < end && gp_lower(*at) != 'e'; at++) {
        if (!gp_is_digit(*at)) {
            negative |= *at == '-';
            in_fraction |= *at == '.';
        } else if (scaled.digits < KEY_LIMIT / 10) {
            scaled.digits = scaled.digits * 10 + (*at - '0');
            scaled.exponent -= in_fraction;
        } else {
            *exact &= *at == '0';
            scaled.exponent += !in_fraction;
        }
    }
    scaled.exponent = scaled.digits == 0 ? 0 : scaled.exponent + written_exponent(at, end);
    if (negative) {
        scaled.digits = -scaled.digits - !*exact;
    }
    return scaled;
}

/* False if the key would have more than 18 digits. */
static bool find_key(gp_scaled x, int exponent, int64_t *key)
{
    int shift = x.exponent - exponent;
    if (x.digits == 0 || shift < -GP_SMALL_DIGITS) {
        *key = x.digits < 0 ? -1 : 0;
    } else if (shift < 0) {
        *key = gp_divide_down(x.digits, gp_powers_of_ten[-shift]);
    } else if (shift > GP_SMALL_DIGITS ||
               __builtin_mul_overflow(x.digits, gp_powers_of_ten[shift], key)) {
        return false;
    }
    return *key >= -KEY_LIMIT && *key < KEY_LIMIT;
}

static bool comes_before(gp_point a, gp_point b)
{
    return a.x < b.x || (a.x <= b.x && a.y < b.y);
}

static void merge(gp_bin *bin, const gp_bin *other)
{
    if (bin->count == 0) {
        *bin = *other;
    } else if (other->count > 0) {
        bin->count += other->count;
        bin->first = comes_before(other->first, bin->first) ? other->first : bin->first;
        bin->last = comes_before(bin->last, other->last) ? other->last : bin->last;
        bin->bottom = other->bottom < bin->bottom ? other->bottom : bin->bottom;
        bin->top = other->top > bin->top ? other->top : bin->top;
    }
}

void gp_bins_widen(gp_bins *bins)
{
    gp_bins wider = *bins;
    wider.ring = bins->spare;
    wider.spare = bins->ring;
    wider.exponent++;
    wider.lowest = gp_divide_down(bins->lowest, 10);
    wider.highest = gp_divide_down(bins->highest, 10);
    for (int64_t key = bins->lowest; key <= bins->highest; key++) {
        merge(gp_bin_at(&wider, gp_divide_down(key, 10)), gp_bin_at(bins, key));
        gp_bin_at(bins, key)->count = 0;
    }
    *bins = wider;
}

static bool stretch_to(gp_bins *bins, int64_t key)
{
    int64_t lowest = bins->has_range && bins->lowest < key ? bins->lowest : key;
    int64_t highest = bins->has_range && bins->highest > key ? bins->highest : key;
    if (highest - lowest >= GP_BIN_COUNT) {
        return false;
    }
    bins->has_range = true;
    bins->lowest = lowest;
    bins->highest = highest;
    return true;
}

GP_HOT_INLINE void put(gp_bins *bins, gp_scaled x, const gp_bin *points)
{
    int64_t key;
    while (!find_key(x, bins->exponent, &key) || !stretch_to(bins, key)) {
        gp_bins_widen(bins);
    }
    merge(gp_bin_at(bins, key), points);
}

static void note_exponent(gp_bins *bins, int exponent)
{
    bins->finest = exponent < bins->finest ? exponent : bins->finest;
}

void gp_bins_add(gp_bins *bins, gp_value x, gp_point point)
{
    gp_scaled scaled = {x.integer, -(int)x.length};
    bool exact = true;
    if (!gp_is_small(x) || x.integer <= -KEY_LIMIT || x.integer >= KEY_LIMIT) {
        gp_spelling room;
        scaled = leading_digits(gp_value_text(x, &room), &exact);
    }
    note_exponent(bins, scaled.exponent - !exact);
    put(bins, scaled, &(gp_bin){1, point, point, point.y, point.y});
}

void gp_bins_take(gp_bins *bins, gp_bins *part)
{
    while (bins->exponent < part->exponent) {
        gp_bins_widen(bins);
    }
    note_exponent(bins, part->finest);
    for (int64_t key = part->lowest; key <= part->highest; key++) {
        gp_bin *bin = gp_bin_at(part, key);
        if (bin->count > 0) {
            put(bins, (gp_scaled){key, part->exponent}, bin);
            bin->count = 0;
        }
    }
}
