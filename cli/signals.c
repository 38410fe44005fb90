#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>

static _Atomic(gp_gen *) running;
static volatile sig_atomic_t caught;

static void on_signal(int number)
{
    caught = number;
    gp_cancel(atomic_load(&running));
}

/* Without SA_RESTART a blocked write returns; SA_RESETHAND lets a second signal end it at once. */
void cancel_on_signal(gp_gen *pipeline)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    atomic_store(&running, pipeline);
    if (!pipeline) {
        return;
    }
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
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
