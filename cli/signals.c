#include "cli/signals.h"

#include "lib/base/base.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A run that has not noticed by then is ended without its clean-up. */
#define SECONDS_TO_END 2

static _Atomic(gp_gen *) running;
static volatile sig_atomic_t caught;

static void on_signal(int number)
{
    caught = number;
    gp_cancel(atomic_load(&running));
    alarm(SECONDS_TO_END);
}

static void on_overdue(int number)
{
    (void)number;
    (void)raise(caught != 0 ? caught : SIGTERM);
}

/* Without SA_RESTART a blocked write returns; SA_RESETHAND lets a second signal end it at once. */
void cancel_on_signal(gp_gen *pipeline)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    atomic_store(&running, pipeline);
    if (!pipeline) {
        return;
    }
    for (size_t i = 0; i < GP_COUNT(numbers); i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
    (void)signal(SIGALRM, on_overdue);
    /* A closed pipe and a file past its size limit then show as errors of the write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void die_if_signalled(void)
{
    if (caught != 0) {
        (void)raise(caught);
    }
}
