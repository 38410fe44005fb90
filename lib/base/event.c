#include "lib/base/event.h"

#include "lib/base/clock.h"

/* Many waits are shorter than sleeping and waking would be. They spin, and do not yield: on a busy
 * machine each sched_yield gives a whole time slice away. */
#define NANOSECONDS_BEFORE_SLEEP 15000

void gp_event_wait(gp_event *event, unsigned epoch)
{
    const uint64_t deadline = gp_nanoseconds_on(CLOCK_MONOTONIC) + NANOSECONDS_BEFORE_SLEEP;
    while (gp_nanoseconds_on(CLOCK_MONOTONIC) < deadline) {
        if (gp_event_epoch(event) != epoch) {
            return;
        }
    }
    pthread_mutex_lock(&event->lock);
    atomic_fetch_add(&event->sleepers, 1);
    while (gp_event_epoch(event) == epoch) {
        pthread_cond_wait(&event->posted, &event->lock);
    }
    atomic_fetch_sub(&event->sleepers, 1);
    pthread_mutex_unlock(&event->lock);
}

static void post(gp_event *event, int (*wake)(pthread_cond_t *))
{
    atomic_fetch_add(&event->epoch, 1);
    if (atomic_load(&event->sleepers) > 0) {
        pthread_mutex_lock(&event->lock);
        wake(&event->posted);
        pthread_mutex_unlock(&event->lock);
    }
}

void gp_event_post(gp_event *event)
{
    post(event, pthread_cond_broadcast);
}

void gp_event_post_one(gp_event *event)
{
    post(event, pthread_cond_signal);
}

void gp_event_destroy(gp_event *event)
{
    pthread_cond_destroy(&event->posted);
    pthread_mutex_destroy(&event->lock);
}
