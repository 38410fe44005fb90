/* The threads of a run. They start only when there is work for them, and a thread that waits for a
 * job does other jobs meanwhile, so the caller's thread counts as one of them. */
#ifndef GP_POOL_H
#define GP_POOL_H

#include "lib/base/base.h"
#include "lib/base/event.h"
#include "lib/base/ledger.h"

#define GP_MAX_THREADS 256

typedef enum gp_job_kind {
    GP_JOB_SHORT, /* for any thread, in the order of submission */
    GP_JOB_LONG,  /* it goes first, to a worker or to the thread that waits for it */
    GP_JOB_FEEDER /* it reads an input and may block: it goes first, to a worker */
} gp_job_kind;

typedef struct gp_job {
    void (*run)(void *context);
    void *context;
    gp_job_kind kind;
    gp_account *account; /* that of whoever submitted it */
    atomic_bool busy;
    struct gp_job *next;
} gp_job;

typedef struct gp_pool {
    size_t most_workers;
    gp_ledger *ledger; /* borrowed, or NULL */
    pthread_mutex_t lock;
    gp_job *queue;
    size_t workers;
    size_t idle;
    size_t feeding;
    bool stopping;
    gp_event work;
    gp_event progress;
    pthread_t threads[GP_MAX_THREADS];
} gp_pool;

void gp_pool_init(gp_pool *pool);

/* Joins the workers. No job may be busy. */
void gp_pool_destroy(gp_pool *pool);

/* The job is borrowed until it is no longer busy. */
void gp_pool_submit(gp_pool *pool, gp_job *job);

/* Works, or sleeps, until the condition holds. It is tested whenever a job is submitted or ends,
 * and when a feeder starts. */
void gp_pool_wait_until(gp_pool *pool, bool (*condition)(void *context), void *context);
void gp_pool_wait(gp_pool *pool, gp_job *job);

static inline bool gp_job_is_busy(gp_job *job)
{
    return atomic_load(&job->busy);
}

/* Whether the job may never start: it is queued, and any workers are all at feeders. */
bool gp_pool_is_stranded(gp_pool *pool, const gp_job *job);

/* Takes a job back undone, and returns true, if it is stranded. */
bool gp_pool_recall(gp_pool *pool, gp_job *job);

/* False if none has started, or none could. */
bool gp_pool_has_workers(gp_pool *pool);

/* Tells waiters to test their condition again. */
static inline void gp_pool_announce(gp_pool *pool)
{
    gp_event_post(&pool->progress);
}

/* How many CPUs this process may use. */
size_t gp_usable_cpus(void);

#endif
