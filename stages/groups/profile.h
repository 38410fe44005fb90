/* What stats knows of one column. All zeros is a column with no values. Functions that return false
 * have run out of memory. */
#ifndef GP_PROFILE_H
#define GP_PROFILE_H

#include "stages/groups/accumulator.h"

#define GP_PROFILE_FIGURES 7

enum {
    GP_SAW_INT = 1,
    GP_SAW_FRACTION = 2,
    GP_SAW_DATE = 4,
    GP_SAW_TEXT = 8,
    GP_SAW_UNORDERED = 16, /* text that must not be put in order, or an array or an object */
    GP_SAW_TOO_SMALL = 32  /* a number that would be summed as zero */
};

typedef struct gp_profile {
    int64_t count;
    uint64_t seen;

    /* Numbers that have not yet gone into `spread`, as distances from a centre. Only one outside
     * the bounds can be a new extreme. */
    double pending;
    gp_origin origin;
    double centre; /* from the origin: the first number, then the mean of those last settled */
    double distances;
    double squares;
    double lowest;
    double highest;

    gp_sum sum;
    gp_spread spread;
    gp_extreme min; /* a date is ordered here as the number of its instant */
    gp_extreme max;
} gp_profile;

bool gp_profile_add_any(gp_profile *profile, gp_value cell, gp_value number, gp_buffer *texts);

GP_HOT_INLINE void gp_profile_add_number(gp_profile *profile, gp_value number)
{
    double distance = gp_distance_from(&profile->origin, number) - profile->centre;
    profile->pending++;
    profile->distances += distance;
    profile->squares += distance * distance;
    gp_add_to_sum(&profile->sum, &number);
}

GP_HOT_INLINE bool gp_profile_add(gp_profile *profile, gp_value cell, gp_buffer *texts)
{
    gp_value number = gp_to_number(cell);
    if (GP_LIKELY(gp_is_small(number))) {
        double real = (double)number.integer / (double)gp_powers_of_ten[number.length];
        if (GP_LIKELY(real > profile->lowest && real < profile->highest)) {
            profile->count++;
            profile->seen |= number.kind == GP_INT ? GP_SAW_INT : GP_SAW_FRACTION;
            gp_profile_add_number(profile, number);
            return true;
        }
    }
    return number.kind == GP_NULL || gp_profile_add_any(profile, cell, number, texts);
}

/* Moves the pending numbers into `spread`. Their error grows with the square of their count, so it
 * is due after every so many values. */
#define GP_MOST_PENDING 1024
void gp_profile_settle(gp_profile *profile);

/* The other's values came later, and have been settled. */
bool gp_profile_merge(gp_profile *profile, gp_buffer *texts, const gp_profile *other,
                      const gp_buffer *other_texts);

/* Type, count, nulls, min, max, mean and stddev, of a profile that has only been merged into. */
void gp_profile_figures(gp_profile *profile, gp_buffer *texts, int64_t records, gp_value *figures);

#endif
