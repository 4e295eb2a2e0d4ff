/* Any thread may claim the next task from a shared counter, and a job waits for its tasks, never for a particular
 * thread. So a worker that the scheduler holds back delays nobody, unless it is inside a task. */
#include "base/pool.h"

#include "base/machine.h"
#include "base/memory.h"
#include "util/clock.h"

#include <signal.h>
#include <stdlib.h>

/* How long an idle worker spins: enough to bridge the serial gap between two jobs, but little of a shared core. */
#define SPIN_SECONDS 50e-6
enum { STACK_BYTES = 1 << 20, BRIEF_NANOSECONDS = 20000000, SECOND_NANOSECONDS = 1000000000 };

struct pool {
    // Task counters, which run on across jobs: claimed <= issued, and finished <= claimed.
    _Alignas(64) atomic_size_t claimed;
    _Alignas(64) atomic_size_t finished;
    _Alignas(64) atomic_size_t issued;
    size_t first_ticket;
    pool_task_fn *run;
    void *job;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint sleepers, workers_named;
    atomic_bool stopping;
    unsigned thread_count;
    pthread_t threads[];
};

static bool has_work(struct pool *pool) {
    return pool->claimed < pool->issued || pool->stopping;
}

static bool is_idle(struct pool *pool) {
    return pool->finished == pool->issued;
}

/* If `is_brief`, it gives up after a while. */
static void wait_until(struct pool *pool, bool (*ready)(struct pool *), bool is_brief) {
    for (double start = clock_seconds(); clock_seconds() < start + SPIN_SECONDS;)
        if (ready(pool)) return;
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!is_brief && !ready(pool)) pthread_cond_wait(&pool->changed, &pool->lock);
    struct timespec deadline;
    if (!ready(pool) && !clock_gettime(CLOCK_REALTIME, &deadline)) {
        deadline.tv_sec += (deadline.tv_nsec + BRIEF_NANOSECONDS) / SECOND_NANOSECONDS;
        deadline.tv_nsec = (deadline.tv_nsec + BRIEF_NANOSECONDS) % SECOND_NANOSECONDS;
        pthread_cond_timedwait(&pool->changed, &pool->lock, &deadline);
    }
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(struct pool *pool) {
    if (!pool->sleepers) return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void run_tasks(struct pool *pool, unsigned worker) {
    for (size_t ticket = pool->claimed; ticket < pool->issued;) {
        if (!atomic_compare_exchange_weak(&pool->claimed, &ticket, ticket + 1)) continue;
        pool->run(pool->job, ticket - pool->first_ticket, worker);
        if (++pool->finished == pool->issued && worker) wake_sleepers(pool);
        ticket = pool->claimed;
    }
}

static void *work(void *argument) {
    struct pool *pool = argument;
    for (unsigned worker = ++pool->workers_named; !pool->stopping; wait_until(pool, has_work, false))
        run_tasks(pool, worker);
    return NULL;
}

/* Continues with fewer threads if the system refuses some. */
static struct pool *pool_start(unsigned thread_count) {
    size_t bytes = sizeof(struct pool) + thread_count * sizeof(pthread_t);
    struct pool *pool = aligned_alloc(64, DIVIDE_UP(bytes, 64) * 64);
    if (!pool) return NULL;
    *pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before; // signals belong to the caller's threads
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (pool->thread_count < thread_count &&
           !pthread_create(&pool->threads[pool->thread_count], &attributes, work, pool))
        pool->thread_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return pool;
}

/* Stacks count in full against `ulimit -v`, of which the memory budget may leave only a twentieth. */
static unsigned affordable_workers(const ndlife_context *context) {
    uint64_t stacks = (machine_mappable_bytes() / STACK_BYTES + context->memory_used / STACK_BYTES) / 25;
    return (unsigned)MIN(context->threads - 1, stacks);
}

void pool_run_watching(ndlife_context *context, size_t count, pool_task_fn *run, void *job, atomic_int *status) {
    if (count > 1 && context->threads > 1 && !context->pool) context->pool = pool_start(affordable_workers(context));
    struct pool *pool = context->pool;
    if (count <= 1 || !pool) {
        for (size_t task = 0; task < count; task++) run(job, task, 0);
        return;
    }
    memory_begin_tasks(context);
    pool->run = run;
    pool->job = job;
    pool->first_ticket = pool->issued;
    pool->issued += count;
    wake_sleepers(pool);
    run_tasks(pool, 0);
    for (wait_until(pool, is_idle, status); !is_idle(pool); wait_until(pool, is_idle, status))
        if (status && !*status && context_check_cancel(context)) *status = NDLIFE_CANCELLED;
    memory_end_tasks(context);
}

void pool_run(ndlife_context *context, size_t count, pool_task_fn *run, void *job) {
    pool_run_watching(context, count, run, job, NULL);
}

void pool_stop(ndlife_context *context) {
    struct pool *pool = context->pool;
    if (!pool) return;
    pool->stopping = true;
    wake_sleepers(pool);
    for (unsigned i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
    context->pool = NULL;
}
