/* A flag that also wakes a thread which is waiting for a descriptor. All zeros is a silent one. */
#ifndef GP_ALARM_H
#define GP_ALARM_H

#include "lib/base/base.h"

#include <stdatomic.h>

typedef struct gp_alarm {
    atomic_bool raised;
    _Atomic(int *) pipe;    /* made by the first wait */
    struct gp_alarm *wider; /* raising that one raises this one too */
} gp_alarm;

/* Safe in a signal handler. */
void gp_alarm_raise(gp_alarm *alarm);

static inline bool gp_alarm_is_raised(gp_alarm *alarm)
{
    return atomic_load(&alarm->raised) || (alarm->wider && atomic_load(&alarm->wider->raised));
}

/* Waits until the descriptor is ready for these poll events. Returns 0, ECANCELED or an errno. */
int gp_wait_for(int descriptor, short events, gp_alarm *alarm);

void gp_alarm_free(gp_alarm *alarm);

#endif
