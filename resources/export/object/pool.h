/* The threads that run parallel loops, behind Halide's functions for them.

   The thread that starts a loop takes its tasks in order, and idle workers help. A thread that waits never takes on
   another loop's task, as that could wait for the work that it has set aside. So every loop ends whether or not a
   worker is free, however loops and forks are nested. In place of that, an owner that sleeps lends its core to a spare
   worker. */

#include "pool_interface.h"

enum { LW_MOST_THREADS = 1024, LW_MOST_WORKERS = 2 * LW_MOST_THREADS };

typedef struct lw_job {
    struct lw_job* older;
    void* user_context;
    halide_task_t task;
    uint8_t* closure;
    int first;
    uint32_t count;
    /* How many tasks a thread takes at a time. */
    uint32_t batch;
    _Atomic uint32_t taken;
    _Atomic int helpers;
    /* That of a task that has failed. */
    _Atomic int result;
} lw_job;

typedef struct lw_pool {
    lw_os_mutex mutex;
    lw_os_condition has_work;
    lw_os_condition job_done;
    lw_job* newest;
    /* Zero until it is first needed. */
    _Atomic int chosen_threads;
    /* As the latest loop found it. Another runtime's halide_get_num_threads may have taken the place of ours. */
    int threads;
    int workers;
    /* Of the workers. The others sleep. */
    int helping;
    int spinning;
    /* How many owners sleep. */
    int lent;
    bool is_closing;
    /* It changes whenever a spinning worker should look again. */
    _Atomic uint32_t news;
    _Atomic(halide_do_par_for_t) do_par_for;
    _Atomic(halide_do_task_t) do_task;
    lw_os_thread handles[LW_MOST_WORKERS];
} lw_pool;

/* All pipelines of a program share it. The number changes with its layout. */
LW_SHARED lw_pool lw_pool_1;
static lw_pool* const lw_the_pool = &lw_pool_1;

static int lw_within_thread_limits(int count) {
    return !lw_has_threads || count < 1 ? 1 : count > LW_MOST_THREADS ? LW_MOST_THREADS : count;
}

static int lw_default_threads(void) {
    if (!lw_has_threads) {
        return 1;
    }
    const char* wish = getenv("HL_NUM_THREADS");
    const int count = wish ? atoi(wish) : 0;
    return lw_within_thread_limits(count > 0 ? count : lw_os_processors());
}

static void lw_take_tasks(lw_job* job) {
    while (job->result == 0) {
        const uint32_t from = atomic_fetch_add(&job->taken, job->batch);
        if (from >= job->count) {
            return;
        }
        for (uint32_t i = from; i < from + job->batch && i < job->count && job->result == 0; ++i) {
            const int result = halide_do_task(job->user_context, job->task, job->first + (int)i, job->closure);
            if (result != 0) {
                job->result = result;
            }
        }
    }
}

/* The functions from here to lw_invite are called with the pool's mutex held. */

static int lw_free_cores(const lw_pool* pool) {
    return pool->threads - 1 + pool->lent - pool->helping;
}

/* The oldest has the largest tasks. */
static lw_job* lw_open_job(const lw_pool* pool) {
    lw_job* open = NULL;
    for (lw_job* job = pool->newest; job; job = job->older) {
        open = job->taken < job->count && job->result == 0 ? job : open;
    }
    return open;
}

static void lw_join_in(lw_pool* pool, lw_job* job) {
    ++job->helpers;
    ++pool->helping;
    lw_os_unlock(&pool->mutex);
    lw_take_tasks(job);
    lw_os_lock(&pool->mutex);
    --pool->helping;
    if (--job->helpers == 0 && pool->lent > 0) {
        lw_os_wake_all(&pool->job_done);
    }
}

/* Loops often follow each other more quickly than a thread wakes. */
static void lw_await_news(lw_pool* pool) {
    const uint32_t seen = pool->news;
    if (pool->spinning < lw_free_cores(pool)) {
        ++pool->spinning;
        lw_os_unlock(&pool->mutex);
        for (int spin = 0; spin < LW_SPINS && pool->news == seen; ++spin) {
            lw_system_yield();
        }
        lw_os_lock(&pool->mutex);
        --pool->spinning;
    }
    if (pool->news == seen) {
        lw_os_wait(&pool->has_work, &pool->mutex);
    }
}

static LW_OS_THREAD_FUNCTION(lw_run_worker) {
    lw_pool* pool = argument;
    lw_os_lock(&pool->mutex);
    while (!pool->is_closing) {
        lw_job* job = lw_free_cores(pool) > 0 ? lw_open_job(pool) : NULL;
        if (job) {
            lw_join_in(pool, job);
        } else {
            lw_await_news(pool);
        }
    }
    lw_os_unlock(&pool->mutex);
    return 0;
}

/* If a worker cannot be started, there is only less help. */
static void lw_invite(lw_pool* pool, int wanted) {
    wanted = wanted < lw_free_cores(pool) ? wanted : lw_free_cores(pool);
    ++pool->news;
    for (int coming = pool->spinning; coming < wanted; ++coming) {
        lw_os_wake_one(&pool->has_work);
    }
    while (!pool->is_closing && pool->workers - pool->helping < wanted && pool->workers < LW_MOST_WORKERS &&
           lw_os_start(&pool->handles[pool->workers], lw_run_worker, pool)) {
        ++pool->workers;
    }
}

/* Gives false if the job is its owner's alone. */
static bool lw_post(lw_pool* pool, lw_job* job) {
    const uint32_t threads = (uint32_t)lw_within_thread_limits(halide_get_num_threads());
    if (threads == 1 || job->count == 1) {
        return false;
    }
    /* Tasks go a few at a time only if taking each alone would cost more than an uneven finish does. */
    job->batch = job->count > 64 * threads ? job->count / (64 * threads) : 1;
    lw_os_lock(&pool->mutex);
    pool->threads = (int)threads;
    job->older = pool->newest;
    pool->newest = job;
    lw_invite(pool, (int)job->count - 1);
    lw_os_unlock(&pool->mutex);
    return true;
}

static void lw_withdraw(lw_pool* pool, const lw_job* job) {
    lw_os_lock(&pool->mutex);
    lw_job** link = &pool->newest;
    while (*link != job) {
        link = &(*link)->older;
    }
    *link = job->older;
    lw_os_unlock(&pool->mutex);
}

static void lw_await_helpers(lw_pool* pool, const lw_job* job) {
    for (int spin = 0; spin < LW_SPINS && job->helpers > 0; ++spin) {
        lw_system_yield();
    }
    if (job->helpers == 0) {
        return;
    }
    lw_os_lock(&pool->mutex);
    ++pool->lent;
    if (lw_open_job(pool)) {
        lw_invite(pool, 1);
    }
    while (job->helpers > 0) {
        lw_os_wait(&pool->job_done, &pool->mutex);
    }
    --pool->lent;
    lw_os_unlock(&pool->mutex);
}

static int lw_run_on_pool(void* user_context, halide_task_t task, int min, int size, uint8_t* closure) {
    if (size <= 0) {
        return 0;
    }
    lw_job job = {NULL, user_context, task, closure, min, (uint32_t)size, (uint32_t)size, 0, 0, 0};
    const bool is_posted = lw_post(lw_the_pool, &job);
    lw_take_tasks(&job);
    if (is_posted) {
        lw_withdraw(lw_the_pool, &job);
        lw_await_helpers(lw_the_pool, &job);
    }
    return job.result;
}

static void lw_end_workers(lw_pool* pool) {
    lw_os_lock(&pool->mutex);
    if (!pool->is_closing) {
        pool->is_closing = true;
        ++pool->news;
        lw_os_wake_all(&pool->has_work);
        lw_os_unlock(&pool->mutex);
        for (int i = 0; i < pool->workers; ++i) {
            lw_os_join(pool->handles[i]);
        }
        lw_os_lock(&pool->mutex);
        pool->workers = 0;
        pool->is_closing = false;
    }
    lw_os_unlock(&pool->mutex);
}

LW_SHARED int halide_default_do_task(void* user_context, halide_task_t task, int task_number, uint8_t* closure) {
    return task(user_context, task_number, closure);
}

LW_SHARED int halide_default_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure) {
    return lw_run_on_pool(user_context, task, min, size, closure);
}

LW_SHARED int halide_do_task(void* user_context, halide_task_t task, int task_number, uint8_t* closure) {
    const halide_do_task_t custom = lw_the_pool->do_task;
    return (custom ? custom : halide_default_do_task)(user_context, task, task_number, closure);
}

LW_SHARED int halide_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure) {
    const halide_do_par_for_t custom = lw_the_pool->do_par_for;
    return (custom ? custom : halide_default_do_par_for)(user_context, task, min, size, closure);
}

LW_SHARED halide_do_task_t halide_set_custom_do_task(halide_do_task_t do_task) {
    const halide_do_task_t before = atomic_exchange(&lw_the_pool->do_task, do_task);
    return before ? before : halide_default_do_task;
}

LW_SHARED halide_do_par_for_t halide_set_custom_do_par_for(halide_do_par_for_t do_par_for) {
    const halide_do_par_for_t before = atomic_exchange(&lw_the_pool->do_par_for, do_par_for);
    return before ? before : halide_default_do_par_for;
}

LW_SHARED int halide_get_num_threads(void) {
    int unknown = 0;
    if (lw_the_pool->chosen_threads == unknown) {
        atomic_compare_exchange_strong(&lw_the_pool->chosen_threads, &unknown, lw_default_threads());
    }
    return lw_the_pool->chosen_threads;
}

LW_SHARED int halide_set_num_threads(int count) {
    const int before = halide_get_num_threads();
    lw_the_pool->chosen_threads = count > 0 ? lw_within_thread_limits(count) : lw_default_threads();
    return before;
}

LW_SHARED void halide_shutdown_thread_pool(void) {
    if (lw_has_threads) {
        lw_end_workers(lw_the_pool);
        lw_end_kept_threads();
    }
}
