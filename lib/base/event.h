/* Waiting for another thread: read the epoch, test your condition, and wait if it does not hold.
 * Whoever changes the condition posts afterwards. */
#ifndef GP_EVENT_H
#define GP_EVENT_H

#include <pthread.h>
#include <stdatomic.h>

typedef struct gp_event {
    atomic_uint epoch;
    atomic_uint sleepers;
    pthread_mutex_t lock;
    pthread_cond_t posted;
} gp_event;

#define GP_EVENT_INITIALIZER                                                                       \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER                      \
    }

static inline unsigned gp_event_epoch(gp_event *event)
{
    return atomic_load(&event->epoch);
}

/* Returns once there has been a post since the epoch was read. */
void gp_event_wait(gp_event *event, unsigned epoch);

/* The first wakes every waiter, the second at least one. */
void gp_event_post(gp_event *event);
void gp_event_post_one(gp_event *event);

void gp_event_destroy(gp_event *event);

#endif
