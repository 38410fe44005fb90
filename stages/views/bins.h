/* Points, gathered by their X into a fixed number of bins. A bin is a power of ten wide, and ten
 * become one whenever the range outgrows them. Bins are found in decimal, so no rounding puts a
 * value in its neighbour's, and the result does not depend on the order of the points. */
#ifndef GP_BINS_H
#define GP_BINS_H

#include "lib/gen/gen.h"

/* At least a tenth of them span the range, unless that takes more than 18 digits. */
#define GP_BIN_COUNT 4096

/* digits * 10^exponent */
typedef struct gp_scaled {
    int64_t digits;
    int exponent;
} gp_scaled;

typedef struct gp_point {
    double x;
    double y;
} gp_point;

typedef struct gp_bin {
    uint64_t count;
    gp_point first; /* by X, then by Y */
    gp_point last;
    double bottom;
    double top;
} gp_bin;

/* The bin with key k holds X from k * 10^exponent up to the next. */
typedef struct gp_bins {
    gp_bin *ring;
    gp_bin *spare;
    bool has_range;
    int exponent;
    int64_t lowest;
    int64_t highest;
    int finest; /* every X is a multiple of ten to this power */
} gp_bins;

/* Prepares zeroed bins, to be freed when g ends. */
bool gp_keep_bins(gp_gen *g, gp_bins *bins);

/* X is a number within the range of a double, and the point has that double. */
void gp_bins_add(gp_bins *bins, gp_value x, gp_point point);

/* Moves the points of `part`, which keeps its range. */
void gp_bins_take(gp_bins *bins, gp_bins *part);

/* Makes each bin ten times as wide. */
void gp_bins_widen(gp_bins *bins);

static inline gp_bin *gp_bin_at(const gp_bins *bins, int64_t key)
{
    return &bins->ring[(uint64_t)key % GP_BIN_COUNT];
}

/* For a positive divisor. */
static inline int64_t gp_divide_down(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

#endif
