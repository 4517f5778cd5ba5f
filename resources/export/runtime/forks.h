/* Producers that are async, their semaphores, and the locks of atomic updates. */

typedef int (*lw_side)(lw_run* run, const void* frame);

/* A thread that runs producers. It lasts as long as the call, since a fork may stand in a loop. */
typedef struct lw_helper {
    lw_run* run;
    struct lw_helper* next_idle;
    lw_thread thread;
    /* It guards what follows. */
    lw_monitor monitor;
    /* Null while there is nothing to do. */
    lw_side side;
    const void* frame;
    bool is_dismissed;
} lw_helper;

LW_API void* lw_help(void* argument) {
    lw_helper* helper = (lw_helper*)argument;
    lw_monitor_enter(&helper->monitor);
    while (!helper->is_dismissed) {
        if (helper->side) {
            lw_monitor_leave(&helper->monitor);
            helper->side(helper->run, helper->frame);
            lw_monitor_enter(&helper->monitor);
            helper->side = NULL;
            lw_monitor_wake_all(&helper->monitor);
        } else {
            lw_monitor_wait(&helper->monitor);
        }
    }
    lw_monitor_leave(&helper->monitor);
    return NULL;
}

LW_API lw_helper* lw_start_helper(lw_run* run) {
    lw_helper* helper = (lw_helper*)lw_system_allocate(sizeof *helper);
    if (!helper) {
        return NULL;
    }
    __builtin_memset(helper, 0, sizeof *helper);
    helper->run = run;
    lw_monitor_create(&helper->monitor);
    if (!lw_thread_start(&helper->thread, lw_help, helper)) {
        lw_monitor_destroy(&helper->monitor);
        lw_system_free(helper);
        return NULL;
    }
    return helper;
}

/* Null if the system has no more threads. */
LW_API lw_helper* lw_take_helper(lw_run* run) {
    lw_monitor_enter(&run->monitor);
    lw_helper* helper = run->idle_helpers;
    if (helper) {
        run->idle_helpers = helper->next_idle;
    }
    lw_monitor_leave(&run->monitor);
    return helper ? helper : lw_start_helper(run);
}

/* Waits until it has done its work. */
LW_API void lw_return_helper(lw_run* run, lw_helper* helper) {
    lw_monitor_enter(&helper->monitor);
    while (helper->side) {
        lw_monitor_wait(&helper->monitor);
    }
    lw_monitor_leave(&helper->monitor);

    lw_monitor_enter(&run->monitor);
    helper->next_idle = run->idle_helpers;
    run->idle_helpers = helper;
    lw_monitor_leave(&run->monitor);
}

LW_API void lw_dismiss_helpers(lw_run* run) {
    while (run->idle_helpers) {
        lw_helper* helper = run->idle_helpers;
        run->idle_helpers = helper->next_idle;
        lw_monitor_enter(&helper->monitor);
        helper->is_dismissed = true;
        lw_monitor_wake_all(&helper->monitor);
        lw_monitor_leave(&helper->monitor);
        lw_thread_join(&helper->thread);
        lw_monitor_destroy(&helper->monitor);
        lw_system_free(helper);
    }
}

/* Runs both at once, the producer on a thread of its own, and gives lw_failure. */
LW_API int lw_fork(lw_run* run, lw_side producer, const void* producer_frame, lw_side consumer,
                   const void* consumer_frame) {
    lw_helper* helper = lw_take_helper(run);
    if (!helper) {
        return lw_fail(run, halide_error_code_generic_error, "the system has no thread for an async Func", NULL);
    }
    lw_monitor_enter(&helper->monitor);
    helper->side = producer;
    helper->frame = producer_frame;
    lw_monitor_wake_all(&helper->monitor);
    lw_monitor_leave(&helper->monitor);
    consumer(run, consumer_frame);
    lw_return_helper(run, helper);
    return lw_failure(run);
}

/* Waits until it can take the count, and gives lw_failure. A count below one does nothing. */
LW_API int lw_acquire(lw_run* run, int64_t* semaphore, int64_t count) {
    if (count < 1) {
        return lw_failure(run);
    }
    lw_monitor_enter(&run->monitor);
    for (int tries = 0; *semaphore < count && lw_failure(run) == 0; tries++) {
        /* The other side is mostly a row away, and going to sleep takes longer than that. */
        if (tries < 64) {
            lw_monitor_leave(&run->monitor);
            lw_system_yield();
            lw_monitor_enter(&run->monitor);
        } else {
            lw_monitor_wait(&run->monitor);
        }
    }
    *semaphore -= count;
    lw_monitor_leave(&run->monitor);
    return lw_failure(run);
}

LW_API void lw_release(lw_run* run, int64_t* semaphore, int64_t count) {
    if (count > 0) {
        lw_monitor_enter(&run->monitor);
        *semaphore += count;
        lw_monitor_wake_all(&run->monitor);
        lw_monitor_leave(&run->monitor);
    }
}

LW_API int32_t* lw_lock_of(lw_run* run, const void* address) {
    return &run->address_locks[((uint32_t)(uintptr_t)address * 2654435761U >> 16) % LW_ADDRESS_LOCKS];
}

/* The address may be null. A thread holds one lock at most. One that fails may keep it, so a failure ends the wait. */
LW_API void lw_lock(lw_run* run, const void* address) {
    int32_t* lock = lw_lock_of(run, address);
    for (uint32_t tries = 0; !lw_try_spin_lock(lock) && lw_failure(run) == 0; tries++) {
        lw_back_off(tries);
    }
}

LW_API void lw_unlock(lw_run* run, const void* address) {
    lw_spin_unlock(lw_lock_of(run, address));
}
