/* All that the runtime asks of the system. */

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* Aligned to 128 bytes, and with 8 to spare. Code from Halide needs both, and may share this allocator. */
LW_API void* lw_system_allocate(size_t bytes) {
    return bytes > SIZE_MAX / 2 ? NULL : aligned_alloc(128, (bytes + 8 + 127) & ~(size_t)127);
}

LW_API void lw_system_free(void* address) {
    free(address);
}

LW_API void lw_system_print(const char* text) {
    fputs(text, stdout);
    fflush(stdout);
}

LW_API void lw_system_abort(void) {
    abort();
}

/* With six decimals. */
LW_API void lw_system_spell(char* text, size_t room, double value, bool has_exponent) {
    snprintf(text, room, has_exponent ? "%e" : "%f", value);
}

/* Since any fixed moment. */
LW_API int64_t lw_system_nanoseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

LW_API void lw_system_yield(void) {
    sched_yield();
}

/* A mutex with one condition. */
typedef struct lw_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} lw_monitor;

LW_API void lw_monitor_create(lw_monitor* monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

LW_API void lw_monitor_destroy(lw_monitor* monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

LW_API void lw_monitor_enter(lw_monitor* monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

LW_API void lw_monitor_leave(lw_monitor* monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

LW_API void lw_monitor_wait(lw_monitor* monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

LW_API void lw_monitor_wake_all(lw_monitor* monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

typedef pthread_t lw_thread;

/* Gives whether it runs. A schedule may put storage on the stack, which some systems keep small. */
LW_API bool lw_thread_start(lw_thread* thread, void* (*body)(void*), void* argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)8 << 20);
    const bool runs = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);
    return runs;
}

LW_API void lw_thread_join(lw_thread* thread) {
    pthread_join(*thread, NULL);
}

#ifndef LW_NO_RUNTIME
static int lw_chosen_threads;

LW_SHARED int halide_set_num_threads(int count) {
    return __atomic_exchange_n(&lw_chosen_threads, count < 0 ? 0 : count, __ATOMIC_RELAXED);
}

LW_API int lw_default_threads(void) {
    const char* text = getenv("HL_NUM_THREADS");
    const long asked = text ? strtol(text, NULL, 10) : 0;
    if (asked > 0) {
        return asked < 1024 ? (int)asked : 1024;
    }
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    /* This copy may serve another pipeline, which does have parallel loops. */
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

LW_SHARED int halide_get_num_threads(void) {
    static int by_default;
    const int chosen = __atomic_load_n(&lw_chosen_threads, __ATOMIC_RELAXED);
    if (chosen == 0 && __atomic_load_n(&by_default, __ATOMIC_RELAXED) == 0) {
        __atomic_store_n(&by_default, lw_default_threads(), __ATOMIC_RELAXED);
    }
    return chosen != 0 ? chosen : __atomic_load_n(&by_default, __ATOMIC_RELAXED);
}

/* The threads are OpenMP's, and the rest of the program may be using them. */
LW_SHARED void halide_shutdown_thread_pool(void) {}
#endif

/* How many threads a parallel loop gets. */
LW_API int lw_threads(void) {
    const int count = halide_get_num_threads();
    return count < 1 ? 1 : count > 1024 ? 1024 : count;
}
