#include "stages/groups/profile.h"

#include "lib/value/order.h"

#include <math.h>

/* Two roundings may put a number's double this far on the wrong side of another's. */
#define ROUNDING 1e-15

static void note_number(gp_profile *profile, gp_value number)
{
    double real = gp_number_to_double(number);
    double margin = fabs(real) * ROUNDING;
    bool is_first = profile->pending == 0 && profile->spread.count == 0;
    if (is_first) {
        profile->origin = gp_origin_near(number);
        profile->centre = gp_distance_from(&profile->origin, number);
    }
    profile->lowest = is_first ? real + margin : fmin(profile->lowest, real + margin);
    profile->highest = is_first ? real - margin : fmax(profile->highest, real - margin);
    profile->seen |= gp_is_written_whole(number) ? GP_SAW_INT : GP_SAW_FRACTION;
    profile->seen |= gp_is_too_small(number) ? GP_SAW_TOO_SMALL : 0;
    gp_profile_add_number(profile, number);
    profile->squares = gp_keep_trace(profile->squares, profile->distances != 0);
}

/* Returns what the cell is ordered by: its instant, to the microsecond, or nothing but its text. */
static gp_value note_other(gp_profile *profile, gp_value cell)
{
    gp_civil civil;
    if (gp_has_text(cell) && gp_parse_date(cell, &civil) >= GP_ISO_DATE) {
        cell = gp_date_of(&civil);
    }
    if (cell.kind == GP_DATE) {
        profile->seen |= GP_SAW_DATE;
        return gp_int(cell.integer * 1000000 + gp_date_nanoseconds(cell) / 1000);
    }
    bool unordered =
        cell.kind == GP_JSON || (gp_has_text(cell) && gp_why_not_ordered_as_text(cell));
    profile->seen |= GP_SAW_TEXT | (unordered ? GP_SAW_UNORDERED : 0);
    return gp_invalid();
}

bool gp_profile_add_any(gp_profile *profile, gp_value cell, gp_value number, gp_buffer *texts)
{
    gp_sample sample = {cell, number};
    profile->count++;
    if (number.kind == GP_INVALID) {
        sample.number = note_other(profile, cell);
    } else {
        note_number(profile, number);
    }
    return gp_min_accumulator.add(&profile->min, &sample, texts) &&
           gp_max_accumulator.add(&profile->max, &sample, texts);
}

void gp_profile_settle(gp_profile *profile)
{
    if (profile->pending == 0) {
        return;
    }
    double mean_distance = profile->distances / profile->pending;
    double squares = fmax(profile->squares - profile->distances * mean_distance, 0);
    profile->centre += mean_distance;
    gp_spread spread = {profile->pending, profile->centre,
                        gp_keep_trace(squares, profile->squares > 0), profile->origin};
    gp_stddev_accumulator.merge(&profile->spread, NULL, &spread, NULL);
    profile->pending = 0;
    profile->distances = 0;
    profile->squares = 0;
}

bool gp_profile_merge(gp_profile *profile, gp_buffer *texts, const gp_profile *other,
                      const gp_buffer *other_texts)
{
    profile->count += other->count;
    profile->seen |= other->seen;
    return gp_stddev_accumulator.merge(&profile->spread, texts, &other->spread, other_texts) &&
           gp_sum_accumulator.merge(&profile->sum, texts, &other->sum, other_texts) &&
           gp_min_accumulator.merge(&profile->min, texts, &other->min, other_texts) &&
           gp_max_accumulator.merge(&profile->max, texts, &other->max, other_texts);
}

static const char *type_of(uint64_t seen)
{
    switch (seen & ~(uint64_t)(GP_SAW_UNORDERED | GP_SAW_TOO_SMALL)) {
    case 0:
        return "empty";
    case GP_SAW_INT:
        return "int";
    case GP_SAW_FRACTION:
    case GP_SAW_INT | GP_SAW_FRACTION:
        return "number";
    case GP_SAW_DATE:
        return "date";
    case GP_SAW_TEXT:
        return "text";
    default:
        return "mixed";
    }
}

static gp_value figure(bool applies, const gp_accumulator *accumulator, void *state,
                       gp_buffer *texts)
{
    gp_spelling room;
    gp_value value = applies ? accumulator->finish(state, texts, &room) : gp_null();
    return value.kind == GP_INVALID ? gp_null() : value;
}

void gp_profile_figures(gp_profile *profile, gp_buffer *texts, int64_t records, gp_value *figures)
{
    bool numeric = (profile->seen & ~(uint64_t)(GP_SAW_INT | GP_SAW_FRACTION)) == 0;
    bool ordered = (profile->seen & (GP_SAW_DATE | GP_SAW_TEXT)) == 0 ||
                   profile->seen == GP_SAW_DATE || profile->seen == GP_SAW_TEXT;
    *figures++ = gp_string(type_of(profile->seen));
    *figures++ = gp_int(profile->count);
    *figures++ = gp_int(records - profile->count);
    *figures++ = figure(ordered, &gp_min_accumulator, &profile->min, texts);
    *figures++ = figure(ordered, &gp_max_accumulator, &profile->max, texts);
    *figures++ = figure(numeric, &gp_mean_accumulator, &profile->sum, texts);
    *figures = figure(numeric, &gp_stddev_accumulator, &profile->spread, texts);
}
