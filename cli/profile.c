#include "cli/profile.h"

#include "cli/phrase.h"
#include "cli/terminal.h"
#include "lib/base/clock.h"

#include <stdlib.h>

static uint64_t started;

void start_profile(gp_gen *pipeline)
{
    gp_watch_costs(pipeline);
    started = gp_milliseconds_now();
}

static struct phrase count_of(int64_t records)
{
    struct phrase count = {0};
    if (records < 0) {
        add_text(&count, "-");
    } else {
        add_number(&count, (uint64_t)records);
    }
    return count;
}

static struct phrase size_of(uint64_t bytes)
{
    struct phrase size = {0};
    if (bytes == 0) {
        add_text(&size, "-");
    } else {
        add_size(&size, bytes);
    }
    return size;
}

static void print_cost(const gp_cost *cost)
{
    fprintf(stderr, "%-10s  %12s  %12s  %8.2f s  %10s%s\n", cost->stage,
            count_of(cost->records_in).text, count_of(cost->records_out).text, cost->seconds,
            size_of(cost->spilled).text, cost->worked_ahead ? "  *" : "");
}

/* getrusage would give the peak of the process that started this one, if that was higher. */
static uint64_t peak_memory(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    uint64_t kib = 0;
    char line[256];
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            kib = strtoull(line + strlen(key), NULL, 10);
        }
    }
    if (status) {
        (void)fclose(status);
    }
    return kib * 1024;
}

static void print_totals(void)
{
    fprintf(stderr, "took %.2f s; peak memory %s\n",
            (double)(gp_milliseconds_now() - started) / 1000, size_of(peak_memory()).text);
}

void print_profile(gp_gen *pipeline)
{
    gp_cost cost;
    if (!gp_cost_of(pipeline, 0, &cost)) {
        return;
    }
    fprintf(stderr, "%s%-10s  %12s  %12s  %10s  %10s%s\n", style_code(stderr, STYLE_BOLD), "stage",
            "records in", "records out", "CPU time", "spilled", style_code(stderr, STYLE_PLAIN));
    bool worked_ahead = false;
    for (size_t i = 0; gp_cost_of(pipeline, i, &cost); i++) {
        print_cost(&cost);
        worked_ahead |= cost.worked_ahead;
    }
    if (worked_ahead) {
        fputs("* includes what threads did ahead of an early stop (for none: --threads 1)\n",
              stderr);
    }
    print_totals();
}
