#include "lib/base/ledger.h"

#include "lib/base/arena.h"
#include "lib/base/buffer.h"
#include "lib/base/clock.h"

#include <pthread.h>
#include <stdlib.h>

/* The most workers, and as many threads of the user's that take turns with the pipeline. */
#define MOST_THREADS 512
#define CACHE_LINE 64

struct timesheet {
    gp_account *account;
    uint64_t tick;
    uint64_t charged;       /* the thread's CPU time at the last charge */
    char apart[CACHE_LINE]; /* so that threads share no cache line */
};

struct gp_ledger {
    pthread_key_t own_sheet;
    gp_arena arena;
    gp_buffer accounts; /* pointers */
    atomic_size_t sheets_taken;
    struct timesheet sheets[MOST_THREADS];
};

gp_ledger *gp_ledger_new(void)
{
    gp_ledger *ledger = calloc(1, sizeof *ledger);
    if (ledger && pthread_key_create(&ledger->own_sheet, NULL) != 0) {
        free(ledger);
        return NULL;
    }
    return ledger;
}

void gp_ledger_free(gp_ledger *ledger)
{
    if (ledger) {
        pthread_key_delete(ledger->own_sheet);
        gp_arena_free(&ledger->arena);
        gp_buffer_free(&ledger->accounts);
        free(ledger);
    }
}

gp_account *gp_ledger_open(gp_ledger *ledger, const char *stage)
{
    gp_account *account = gp_arena_zeros(&ledger->arena, 1, sizeof *account);
    if (!account || !gp_buffer_append(&ledger->accounts, &account, sizeof(gp_account *))) {
        return NULL;
    }
    account->stage = stage;
    return account;
}

gp_account *gp_ledger_account(const gp_ledger *ledger, size_t index)
{
    if (!ledger || index >= ledger->accounts.length / sizeof(gp_account *)) {
        return NULL;
    }
    return ((gp_account *const *)(void *)ledger->accounts.data)[index];
}

static GP_COLD struct timesheet *take_sheet(gp_ledger *ledger)
{
    size_t index = atomic_fetch_add(&ledger->sheets_taken, 1);
    if (index >= MOST_THREADS || pthread_setspecific(ledger->own_sheet, &ledger->sheets[index])) {
        return NULL;
    }
    ledger->sheets[index].charged = gp_nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    return &ledger->sheets[index];
}

static struct timesheet *sheet_of(gp_ledger *ledger)
{
    struct timesheet *sheet = ledger ? pthread_getspecific(ledger->own_sheet) : NULL;
    return sheet || !ledger ? sheet : take_sheet(ledger);
}

/* A tick that finds the thread with no account, as when it sleeps, leaves its time for the next. */
gp_account *gp_ledger_switch(gp_ledger *ledger, gp_account *account)
{
    struct timesheet *sheet = sheet_of(ledger);
    if (!sheet) {
        return NULL;
    }
    gp_account *before = sheet->account;
    uint64_t tick = gp_nanoseconds_on(CLOCK_MONOTONIC_COARSE);
    if (GP_UNLIKELY(tick != sheet->tick) && before) {
        uint64_t used = gp_nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
        before->nanoseconds += used - sheet->charged;
        sheet->charged = used;
    }
    sheet->tick = tick;
    sheet->account = account;
    return before;
}

gp_account *gp_ledger_current(gp_ledger *ledger)
{
    const struct timesheet *sheet = sheet_of(ledger);
    return sheet ? sheet->account : NULL;
}
