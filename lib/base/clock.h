/* Reading the system's clocks. A signal handler may do it. */
#ifndef GP_CLOCK_H
#define GP_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t gp_nanoseconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* On a clock that only goes forward. */
static inline uint64_t gp_milliseconds_now(void)
{
    return gp_nanoseconds_on(CLOCK_MONOTONIC) / 1000000;
}

#endif
