/* Memory, threads, time and text on every system but Windows. One bitcode serves them all, so it has none of their
 * headers. */

/* Room for a pthread_mutex_t, pthread_cond_t or pthread_attr_t of any of them. */
typedef struct lw_opaque {
    _Alignas(8) char bytes[64];
} lw_opaque;

int pthread_mutex_init(lw_opaque* mutex, const void* attributes);
int pthread_mutex_destroy(lw_opaque* mutex);
int pthread_mutex_lock(lw_opaque* mutex);
int pthread_mutex_unlock(lw_opaque* mutex);
int pthread_cond_init(lw_opaque* condition, const void* attributes);
int pthread_cond_destroy(lw_opaque* condition);
int pthread_cond_wait(lw_opaque* condition, lw_opaque* mutex);
int pthread_cond_signal(lw_opaque* condition);
int pthread_cond_broadcast(lw_opaque* condition);
int pthread_attr_init(lw_opaque* attributes);
int pthread_attr_setstacksize(lw_opaque* attributes, size_t bytes);
int pthread_attr_destroy(lw_opaque* attributes);
int pthread_create(void** thread, const lw_opaque* attributes, void* (*work)(void*), void* argument);
int pthread_join(void* thread, void** result);
int sched_yield(void);
intptr_t sysconf(int question);
int clock_gettime(int clock, void* time);
int timespec_get(void* time, int base);
int posix_memalign(void** address, size_t alignment, size_t bytes);
int printf(const char* format, ...);
int fflush(void* file);
extern void* stdout;
extern void* __stdoutp;
int snprintf(char* text, size_t room, const char* format, ...);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration. */
#define LW_OS_THREAD_FUNCTION(name) void* name(void* argument)
typedef void* lw_os_thread;

/* Both begin as zeros. Not every system takes zeros for a new one, so each is made when it is first used. */
typedef struct lw_os_mutex {
    lw_opaque own;
    _Atomic int state;
} lw_os_mutex;
typedef lw_os_mutex lw_os_condition;

enum { LW_UNMADE, LW_BEING_MADE, LW_MADE };

static void lw_system_yield(void) {
    if (lw_has_threads) {
        sched_yield();
    }
}

static void lw_make_once(lw_os_mutex* thing, int (*make)(lw_opaque*, const void*)) {
    int expected = LW_UNMADE;
    if (atomic_compare_exchange_strong(&thing->state, &expected, LW_BEING_MADE)) {
        make(&thing->own, NULL);
        thing->state = LW_MADE;
    }
    while (thing->state != LW_MADE) {
        lw_system_yield();
    }
}

static lw_opaque* lw_made_by(lw_os_mutex* thing, int (*make)(lw_opaque*, const void*)) {
    if (thing->state != LW_MADE) {
        lw_make_once(thing, make);
    }
    return &thing->own;
}

static void lw_os_lock(lw_os_mutex* mutex) {
    if (lw_has_threads) {
        pthread_mutex_lock(lw_made_by(mutex, pthread_mutex_init));
    }
}

static void lw_os_unlock(lw_os_mutex* mutex) {
    if (lw_has_threads) {
        pthread_mutex_unlock(&mutex->own);
    }
}

static void lw_os_destroy_mutex(lw_os_mutex* mutex) {
    if (lw_has_threads && mutex->state == LW_MADE) {
        pthread_mutex_destroy(&mutex->own);
    }
}

static void lw_os_wait(lw_os_condition* condition, lw_os_mutex* mutex) {
    if (lw_has_threads) {
        pthread_cond_wait(lw_made_by(condition, pthread_cond_init), &mutex->own);
    }
}

static void lw_os_wake_one(lw_os_condition* condition) {
    if (lw_has_threads) {
        pthread_cond_signal(lw_made_by(condition, pthread_cond_init));
    }
}

static void lw_os_wake_all(lw_os_condition* condition) {
    if (lw_has_threads) {
        pthread_cond_broadcast(lw_made_by(condition, pthread_cond_init));
    }
}

static void lw_os_destroy_condition(lw_os_condition* condition) {
    if (lw_has_threads && condition->state == LW_MADE) {
        pthread_cond_destroy(&condition->own);
    }
}

static bool lw_os_start(lw_os_thread* thread, LW_OS_THREAD_FUNCTION((*work)), void* argument) {
    if (!lw_has_threads) {
        return false;
    }
    lw_opaque attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, LW_STACK_BYTES);
    const int error = pthread_create(thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static void lw_os_join(lw_os_thread thread) {
    if (lw_has_threads) {
        pthread_join(thread, NULL);
    }
}

static int lw_os_processors(void) {
    const int processors_online = lw_system == LW_ANDROID ? 97 : lw_system == LW_APPLE ? 58 : 84;
    return (int)sysconf(processors_online);
}

/* The C libraries of WebAssembly do not agree on how a clock is named. */
static void lw_read_clock(void* time) {
    const int utc = 1;
    const int monotonic = lw_system == LW_APPLE ? 6 : 1;
    if (lw_system == LW_WASM) {
        timespec_get(time, utc);
    } else {
        clock_gettime(monotonic, time);
    }
}

static int64_t lw_system_nanoseconds(void) {
    if (lw_system == LW_BARE) {
        return 0;
    }
    if (lw_has_wide_seconds) {
        struct {
            int64_t seconds;
            intptr_t nanoseconds;
        } wide;
        lw_read_clock(&wide);
        return wide.seconds * 1000000000 + wide.nanoseconds;
    }
    int32_t narrow[2];
    lw_read_clock(narrow);
    return (int64_t)narrow[0] * 1000000000 + narrow[1];
}

static void* lw_system_allocate(size_t bytes) {
    void* address = NULL;
    return posix_memalign(&address, LW_SYSTEM_ALIGNMENT, bytes > 0 ? bytes : 1) == 0 ? address : NULL;
}

static void lw_system_free(void* address) {
    free(address);
}

static void lw_system_print(const char* text) {
    printf("%s", text);
    /* The C libraries of bare machines, and of older Android, have no symbol for it. */
    fflush(lw_system == LW_APPLE ? __stdoutp : lw_system == LW_ANDROID || lw_system == LW_BARE ? NULL : stdout);
}
