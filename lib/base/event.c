#include "lib/base/event.h"

#include "lib/base/base.h"

#include <sched.h>

/* Most waits last for part of one block, which is less than sleeping and waking would cost. */
#define YIELDS_BEFORE_SLEEP 20

void gp_event_wait(gp_event *event, unsigned epoch)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (gp_event_epoch(event) != epoch) {
            return;
        }
        sched_yield();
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
