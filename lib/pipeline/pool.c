#include "lib/pipeline/pool.h"

#include <sched.h>
#include <signal.h>

void gp_pool_init(gp_pool *pool)
{
    *pool = (gp_pool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work = GP_EVENT_INITIALIZER,
        .progress = GP_EVENT_INITIALIZER,
    };
}

/* Called with the lock. One that is not `for_any` takes a short job, or the one that it awaits. */
static gp_job *take_job(gp_pool *pool, bool for_any, const gp_job *awaited)
{
    gp_job **link = &pool->queue;
    while (*link && !for_any && (*link)->kind != GP_JOB_SHORT && *link != awaited) {
        link = &(*link)->next;
    }
    gp_job *job = *link;
    if (job) {
        *link = job->next;
    }
    return job;
}

static void run_job(gp_pool *pool, gp_job *job)
{
    gp_account *before = gp_ledger_switch(pool->ledger, job->account);
    job->run(job->context);
    gp_ledger_switch(pool->ledger, before);
    atomic_store(&job->busy, false);
    gp_pool_announce(pool);
}

static void *work(void *context)
{
    gp_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        unsigned epoch = gp_event_epoch(&pool->work);
        gp_job *job = take_job(pool, true, NULL);
        const bool feeds = job && job->kind == GP_JOB_FEEDER;
        pool->idle += !job;
        pool->feeding += feeds;
        pthread_mutex_unlock(&pool->lock);
        if (feeds) {
            gp_pool_announce(pool);
        }
        if (job) {
            run_job(pool, job);
        } else {
            gp_event_wait(&pool->work, epoch);
        }
        pthread_mutex_lock(&pool->lock);
        pool->idle -= !job;
        pool->feeding -= feeds;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Called with the lock. Signals stay with the caller's threads. If a worker cannot start, those
 * that exist do its share. */
static void start_worker(gp_pool *pool)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&pool->threads[pool->workers], NULL, work, pool) == 0) {
        pool->workers++;
    } else {
        pool->most_workers = pool->workers;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void gp_pool_submit(gp_pool *pool, gp_job *job)
{
    job->account = gp_ledger_current(pool->ledger);
    atomic_store(&job->busy, true);
    pthread_mutex_lock(&pool->lock);
    const bool goes_first = job->kind != GP_JOB_SHORT;
    size_t waiting = 0;
    gp_job **link = &pool->queue;
    for (; *link && !goes_first; link = &(*link)->next) {
        waiting++;
    }
    job->next = *link;
    *link = job;
    /* The first job in the queue is left for whoever will wait for it. */
    if (waiting + goes_first > pool->idle && pool->workers < pool->most_workers) {
        start_worker(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    gp_event_post_one(&pool->work);
    gp_pool_announce(pool);
}

bool gp_pool_has_workers(gp_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool has_workers = pool->workers > 0;
    pthread_mutex_unlock(&pool->lock);
    return has_workers;
}

/* Called with the lock. The link to the job, or NULL if it is not stranded. */
static gp_job **find_stranded(gp_pool *pool, const gp_job *job)
{
    gp_job **link = &pool->queue;
    while (*link && *link != job) {
        link = &(*link)->next;
    }
    return *link && pool->feeding == pool->workers ? link : NULL;
}

bool gp_pool_is_stranded(gp_pool *pool, const gp_job *job)
{
    pthread_mutex_lock(&pool->lock);
    bool stranded = find_stranded(pool, job) != NULL;
    pthread_mutex_unlock(&pool->lock);
    return stranded;
}

bool gp_pool_recall(gp_pool *pool, gp_job *job)
{
    pthread_mutex_lock(&pool->lock);
    gp_job **link = find_stranded(pool, job);
    if (link) {
        *link = job->next;
        atomic_store(&job->busy, false);
    }
    pthread_mutex_unlock(&pool->lock);
    return link != NULL;
}

static void work_until(gp_pool *pool, bool (*condition)(void *context), void *context,
                       const gp_job *awaited)
{
    for (;;) {
        unsigned epoch = gp_event_epoch(&pool->progress);
        if (condition(context)) {
            return;
        }
        pthread_mutex_lock(&pool->lock);
        gp_job *job = take_job(pool, false, awaited);
        pthread_mutex_unlock(&pool->lock);
        if (job) {
            run_job(pool, job);
        } else {
            gp_account *waiter = gp_ledger_switch(pool->ledger, NULL);
            gp_event_wait(&pool->progress, epoch);
            gp_ledger_switch(pool->ledger, waiter);
        }
    }
}

void gp_pool_wait_until(gp_pool *pool, bool (*condition)(void *context), void *context)
{
    work_until(pool, condition, context, NULL);
}

static bool is_done(void *job)
{
    return !gp_job_is_busy(job);
}

void gp_pool_wait(gp_pool *pool, gp_job *job)
{
    work_until(pool, is_done, job, job);
}

void gp_pool_destroy(gp_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    gp_event_post(&pool->work);
    for (size_t i = 0; i < pool->workers; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    gp_event_destroy(&pool->work);
    gp_event_destroy(&pool->progress);
    pthread_mutex_destroy(&pool->lock);
}

size_t gp_usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}
