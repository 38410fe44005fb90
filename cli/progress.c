/* A timer's signal draws the bar, so it needs no thread. The library's workers block all signals:
 * the handler interrupts the thread that writes the output, and so never runs beside it. */
#include "cli/progress.h"

#include "cli/phrase.h"
#include "cli/terminal.h"
#include "lib/base/base.h"
#include "lib/base/clock.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000 /* all times are in milliseconds */
#define TICK 200
#define BAR_CELLS 20
#define ERASE_LINE "\r\x1B[K"

static struct {
    _Atomic(gp_gen *) pipeline; /* NULL unless its progress is being shown */
    timer_t timer;
    uint64_t started;
    bool in_place; /* else each report is a line of its own */
    atomic_bool visible;

    /* What the output tells the handler. */
    _Atomic(uint64_t) hidden_until;
    _Atomic(uint64_t) writing_since; /* 0 between writes */
    atomic_bool mid_line;

    /* The last output that was written to. */
    int descriptor;
    bool is_terminal;
    bool is_pipe;
    uint64_t last_write;
} bar;

static void put(const char *text)
{
    ssize_t count = write(STDERR_FILENO, text, strlen(text));
    (void)count; /* the run matters more than its bar */
}

static void erase(void)
{
    if (atomic_exchange(&bar.visible, false)) {
        put(ERASE_LINE);
    }
}

static struct phrase describe(gp_progress progress, uint64_t elapsed)
{
    struct phrase figures = {0};
    double rate = (double)progress.done * SECOND / (double)gp_max(elapsed, 1);
    if (progress.total > 0) {
        add_number(&figures, progress.done * 100 / progress.total);
        add_text(&figures, "% of ");
    }
    add_size(&figures, progress.total > 0 ? progress.total : progress.done);
    if (progress.done == progress.total) {
        add_text(&figures, "  ");
        add_duration(&figures, elapsed / SECOND);
        add_text(&figures, " elapsed");
        return figures;
    }
    add_text(&figures, "  ");
    add_size(&figures, (uint64_t)rate);
    add_text(&figures, "/s");
    if (progress.total > 0) {
        add_text(&figures, "  ");
        add_duration(&figures, (uint64_t)((double)(progress.total - progress.done) / rate) + 1);
        add_text(&figures, " left");
    }
    return figures;
}

/* A line that wrapped could not be erased. The cursor is left at its start. */
static void draw(gp_progress progress, struct phrase figures)
{
    size_t room = terminal_width(stderr) - 1;
    struct phrase line = {0};
    add_text(&line, "\r");
    if (progress.total > 0 && figures.length + BAR_CELLS + 1 <= room) {
        for (uint64_t i = 0; i < BAR_CELLS; i++) {
            add_text(&line, i < progress.done * BAR_CELLS / progress.total ? "█" : "░");
        }
        add_text(&line, " ");
    }
    figures.text[gp_min(figures.length, room)] = '\0';
    add_text(&line, figures.text);
    add_text(&line, "\x1B[K\r");
    put(line.text);
    bar.visible = true;
}

/* A write that has blocked may be waiting for a pager, which has the screen. */
static bool has_the_screen(gp_progress progress, uint64_t now)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    uint64_t writing_since = bar.writing_since;
    return (foreground < 0 || foreground == getpgrp()) && !progress.is_typed && !bar.mid_line &&
           now >= bar.hidden_until && (writing_since == 0 || now < writing_since + TICK / 2);
}

static void report(gp_gen *pipeline)
{
    gp_progress progress = gp_progress_of(pipeline);
    uint64_t now = gp_milliseconds_now();
    if (progress.done == 0) {
        return;
    }
    struct phrase figures = describe(progress, now - bar.started);
    if (!bar.in_place) {
        add_text(&figures, "\n");
        put(figures.text);
    } else if (has_the_screen(progress, now)) {
        draw(progress, figures);
    }
}

static void on_tick(int number)
{
    (void)number;
    int saved = errno;
    report(bar.pipeline);
    errno = saved;
}

static void identify(int descriptor)
{
    struct stat status;
    bar.descriptor = descriptor;
    bar.is_terminal = isatty(descriptor);
    bar.is_pipe = fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* Output to a terminal hides the bar for a second. So does output to a pipe that has been silent,
 * since its reader may well print it; a steady stream is not for the eye. */
static void on_write(int descriptor, gp_value bytes, bool written, void *context)
{
    (void)context;
    uint64_t now = gp_milliseconds_now();
    if (descriptor != bar.descriptor) {
        identify(descriptor);
    }
    if (bar.is_terminal || (bar.is_pipe && !written && now >= bar.last_write + SECOND)) {
        bar.hidden_until = now + SECOND;
        erase();
    }
    if (bar.is_terminal) {
        bar.mid_line = !written || bytes.text[bytes.length - 1] != '\n';
    }
    bar.writing_since = written ? 0 : now;
    bar.last_write = now;
}

static struct timespec span_of(long milliseconds)
{
    return (struct timespec){milliseconds / SECOND, milliseconds % SECOND * 1000000};
}

void start_progress(gp_gen *pipeline, bool forced)
{
    bar.in_place = is_capable_terminal(stderr);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
    if (!(bar.in_place || forced) || timer_create(CLOCK_MONOTONIC, &event, &bar.timer) != 0) {
        return;
    }
    bar.pipeline = pipeline;
    bar.started = gp_milliseconds_now();
    bar.descriptor = -1;
    gp_watch_progress(pipeline, bar.in_place ? on_write : NULL, NULL);
    const struct itimerspec times = {
        .it_value = span_of(forced && bar.in_place ? 1 : SECOND),
        .it_interval = span_of(bar.in_place ? TICK : SECOND),
    };
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    timer_settime(bar.timer, 0, &times, NULL);
}

void stop_progress(void)
{
    gp_gen *pipeline = atomic_exchange(&bar.pipeline, NULL);
    if (!pipeline) {
        return;
    }
    timer_delete(bar.timer);
    erase();
    if (!bar.in_place) {
        report(pipeline);
    }
}
