/* From bins to bars that are 1, 2 or 5 times a power of ten wide. */
#include "lib/value/number.h"
#include "stages/views/charts.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_ZEROS 9

static gp_spelling spell(int64_t digits, int exponent)
{
    for (; digits != 0 && digits % 10 == 0; digits /= 10) {
        exponent++;
    }
    gp_spelling room = {""};
    if (digits == 0 || (exponent >= 0 && exponent <= MOST_ZEROS)) {
        (void)snprintf(room.text, sizeof room.text, "%" PRId64 "%.*s", digits,
                       digits == 0 ? 0 : exponent, "000000000");
    } else if (exponent < 0 && exponent >= -GP_SMALL_DIGITS) {
        room.text[gp_print_decimal(room.text, digits, (unsigned)-exponent)] = '\0';
    } else {
        (void)snprintf(room.text, sizeof room.text, "%" PRId64 "e%d", digits, exponent);
    }
    return room;
}

/* How many bins make a bar. Bars are no narrower than the last digit of the data. */
static int64_t choose_step(gp_bins *bins, int64_t most)
{
    static const int64_t steps[] = {1, 2, 5};
    for (;; gp_bins_widen(bins)) {
        for (size_t i = 0; bins->exponent >= bins->finest && i < GP_COUNT(steps); i++) {
            if (gp_divide_down(bins->highest, steps[i]) - gp_divide_down(bins->lowest, steps[i]) <
                most) {
                return steps[i];
            }
        }
    }
}

static bool add_bar(gp_buffer *bars, const gp_bins *bins, int64_t start, int64_t step)
{
    uint64_t count = 0;
    for (int64_t key = start; key < start + step; key++) {
        count += gp_bin_at(bins, key)->count;
    }
    const gp_spelling from = spell(start, bins->exponent);
    char range[2 * sizeof from + sizeof "[, )"];
    (void)snprintf(range, sizeof range, "[%s, %s)", from.text,
                   spell(start + step, bins->exponent).text);
    bool is_one_value = step == 1 && bins->exponent == bins->finest;
    gp_spelling room;
    return gp_add_bar(bars, gp_string(is_one_value ? from.text : range),
                      gp_value_text(gp_int((int64_t)count), &room), (double)count);
}

bool gp_add_histogram(gp_buffer *bars, gp_bins *bins, int64_t most)
{
    const int64_t step = choose_step(bins, most);
    bool added = true;
    for (int64_t start = gp_divide_down(bins->lowest, step) * step; added && start <= bins->highest;
         start += step) {
        added = add_bar(bars, bins, start, step);
    }
    return added;
}
