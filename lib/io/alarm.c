#include "lib/io/alarm.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

void gp_alarm_raise(gp_alarm *alarm)
{
    int saved = errno;
    atomic_store(&alarm->raised, true);
    const int *ends = atomic_load(&alarm->pipe);
    while (ends && write(ends[1], "", 1) < 0 && errno == EINTR) {
    }
    errno = saved;
}

static void close_pipe(int *ends)
{
    if (ends) {
        close(ends[0]);
        close(ends[1]);
        free(ends);
    }
}

/* The end to poll, or -1 with errno set. Two threads may race to make it. */
static int listening_end(gp_alarm *alarm)
{
    int *ends = atomic_load(&alarm->pipe);
    if (ends) {
        return ends[0];
    }
    int *made = malloc(2 * sizeof *made);
    if (!made || pipe2(made, O_CLOEXEC | O_NONBLOCK) != 0) {
        free(made);
        return -1;
    }
    if (atomic_compare_exchange_strong(&alarm->pipe, &ends, made)) {
        return made[0];
    }
    close_pipe(made);
    return ends[0];
}

int gp_wait_for(int descriptor, short events, gp_alarm *alarm)
{
    struct pollfd watched[] = {
        {.fd = descriptor, .events = events},
        {.fd = listening_end(alarm), .events = POLLIN},
        {.fd = listening_end(alarm->wider ? alarm->wider : alarm), .events = POLLIN},
    };
    if (watched[1].fd < 0 || watched[2].fd < 0) {
        return errno;
    }
    while (!gp_alarm_is_raised(alarm)) {
        int ready = poll(watched, GP_COUNT(watched), -1);
        if (ready < 0 && errno != EINTR) {
            return errno;
        }
        if (ready > 0 && watched[0].revents != 0) {
            return 0;
        }
    }
    return ECANCELED;
}

void gp_alarm_free(gp_alarm *alarm)
{
    close_pipe(atomic_exchange(&alarm->pipe, NULL));
}
