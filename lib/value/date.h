/* Dates: seconds since 1970 in UTC, on the Gregorian calendar, in the years 0 to 9999. A GP_DATE's
 * length holds its nanoseconds, and whether it has a time of day. */
#ifndef GP_DATE_H
#define GP_DATE_H

#include "lib/base/base.h"
#include "lib/genpipe/value.h"

#define GP_SECONDS_A_DAY 86400
#define GP_FIRST_SECOND INT64_C(-62167219200) /* of the year 0 */
#define GP_LAST_SECOND INT64_C(253402300799)  /* of 9999 */
#define GP_DATE_HAS_TIME UINT32_C(0x80000000)

/* A date as it is written, in its own time zone. */
typedef struct gp_civil {
    int year;
    int month;
    int day;
    int hour;
    int minute;
    int second;
    uint32_t nanosecond;
    int offset; /* seconds east of UTC */
    bool has_time;
    bool has_zone;
} gp_civil;

typedef enum gp_date_spelling {
    GP_NOT_A_DATE,
    GP_AMBIGUOUS_DATE, /* 01/02/2024, 1.2.24 */
    GP_ISO_DATE,       /* 2024-01-31 */
    GP_OTHER_DATE      /* 2024/01/31, 31.01.2024, 31 Jan 2024, Jan 31, 2024 */
} gp_date_spelling;

/* *civil is a real date if the spelling has one reading: GP_ISO_DATE or GP_OTHER_DATE. */
gp_date_spelling gp_parse_date(gp_value text, gp_civil *civil);

bool gp_civil_is_valid(const gp_civil *civil);

/* The calendar day as written, counted from 1970-01-01. */
int64_t gp_civil_day(const gp_civil *civil);

gp_value gp_date_of(const gp_civil *civil);
gp_civil gp_civil_of(gp_value date);

static inline uint32_t gp_date_nanoseconds(gp_value date)
{
    return date.length & ~GP_DATE_HAS_TIME;
}

/* The calendar day in UTC, counted from 1970-01-01. */
static inline int64_t gp_day_of(gp_value date)
{
    return date.integer / GP_SECONDS_A_DAY - (date.integer % GP_SECONDS_A_DAY < 0);
}

/* Whether it lies in the years 0 to 9999. */
static inline bool gp_is_in_calendar(gp_value date)
{
    return date.integer >= GP_FIRST_SECOND && date.integer <= GP_LAST_SECOND &&
           gp_date_nanoseconds(date) < 1000000000;
}

int gp_compare_dates(gp_value a, gp_value b);

/* ISO 8601, in at most sizeof(gp_spelling) bytes. Returns how many count. */
size_t gp_print_date(char *out, gp_value date);

#endif
