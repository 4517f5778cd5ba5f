/* Threads for asynchronous producers. Starting one takes longer than a small pipeline does, so they are kept. */

typedef struct lw_kept_thread {
    struct lw_kept_thread* next_idle;
    lw_os_thread handle;
    lw_os_condition changed;
    /* Null for the order to end. */
    void* (*work)(void* argument);
    void* argument;
    _Atomic int is_busy;
} lw_kept_thread;

typedef struct lw_kept_threads {
    lw_os_mutex mutex;
    lw_kept_thread* idle;
} lw_kept_threads;

/* All pipelines of a program share them. The number changes with their layout. */
LW_SHARED lw_kept_threads lw_kept_threads_1;
static lw_kept_threads* const lw_kept = &lw_kept_threads_1;

static void lw_set_busy(lw_kept_thread* thread, int is_busy) {
    lw_os_lock(&lw_kept->mutex);
    thread->is_busy = is_busy;
    lw_os_wake_all(&thread->changed);
    lw_os_unlock(&lw_kept->mutex);
}

static void lw_await_busy(lw_kept_thread* thread, int is_busy) {
    for (int spin = 0; spin < LW_SPINS; ++spin) {
        if (thread->is_busy == is_busy) {
            return;
        }
        lw_system_yield();
    }
    lw_os_lock(&lw_kept->mutex);
    while (thread->is_busy != is_busy) {
        lw_os_wait(&thread->changed, &lw_kept->mutex);
    }
    lw_os_unlock(&lw_kept->mutex);
}

static LW_OS_THREAD_FUNCTION(lw_serve) {
    lw_kept_thread* thread = argument;
    for (lw_await_busy(thread, 1); thread->work; lw_await_busy(thread, 1)) {
        thread->work(thread->argument);
        lw_set_busy(thread, 0);
    }
    return 0;
}

static lw_kept_thread* lw_take_idle_thread(void) {
    lw_os_lock(&lw_kept->mutex);
    lw_kept_thread* thread = lw_kept->idle;
    if (thread) {
        lw_kept->idle = thread->next_idle;
    }
    lw_os_unlock(&lw_kept->mutex);
    return thread;
}

static lw_kept_thread* lw_new_kept_thread(void) {
    lw_kept_thread* thread = calloc(1, sizeof *thread);
    if (thread && !lw_os_start(&thread->handle, lw_serve, thread)) {
        free(thread);
        return NULL;
    }
    return thread;
}

typedef lw_kept_thread* lw_thread;

/* Gives whether it runs. */
static bool lw_thread_start(lw_thread* started, void* (*work)(void*), void* argument) {
    lw_kept_thread* thread = lw_take_idle_thread();
    *started = thread = thread ? thread : lw_new_kept_thread();
    if (thread) {
        thread->work = work;
        thread->argument = argument;
        lw_set_busy(thread, 1);
    }
    return thread != NULL;
}

static void lw_thread_join(lw_thread* started) {
    lw_kept_thread* thread = *started;
    lw_await_busy(thread, 0);
    lw_os_lock(&lw_kept->mutex);
    thread->next_idle = lw_kept->idle;
    lw_kept->idle = thread;
    lw_os_unlock(&lw_kept->mutex);
}

static void lw_end_kept_threads(void) {
    for (lw_kept_thread* thread = lw_take_idle_thread(); thread; thread = lw_take_idle_thread()) {
        thread->work = NULL;
        lw_set_busy(thread, 1);
        lw_os_join(thread->handle);
        lw_os_destroy_condition(&thread->changed);
        free(thread);
    }
}
