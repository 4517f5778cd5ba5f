/* A pipeline, and one call of it. */

typedef struct lw_run lw_run;

/* What a pipeline with kernels adds to a call. Any of them may be null. */
typedef struct lw_device {
    /* After the checks of the arguments, and not in a bounds query. It fails by lw_fail. */
    void (*begin)(lw_run* run, void** arguments);
    /* Whenever `begin` was called, so also after a failure, and before the host's memory is freed. */
    void (*end)(lw_run* run, void** arguments);
    /* Gives whether it knows the option. It refuses a value by lw_fail. */
    bool (*set_option)(lw_run* run, const char* name, const char* value);
    void (*release)(void);
} lw_device;

/* What a pipeline needs of a buffer. Any number above these is the alignment in bytes that its elements must have. */
enum { LW_UNUSED = -1, LW_SHAPE_ONLY = 0, LW_ELEMENTS = 1 };

enum { LW_NO_ASSERTS = 1, LW_NO_BOUNDS_QUERY = 2 };

typedef struct lw_pipeline {
    const struct halide_filter_metadata_t* metadata;
    /* They take the arguments of NAME_argv. Each gives zero, or anything else once the run has failed. */
    int (*compute)(lw_run* run, void** arguments);
    int (*query)(lw_run* run, void** arguments);
    /* One for each argument. A scalar's is LW_UNUSED. */
    const int32_t* needs;
    /* Null unless it has kernels. */
    const lw_device* device;
    int32_t flags;
} lw_pipeline;

typedef void (*lw_profiler)(void* context, const char* what, double ms);

enum { LW_ADDRESS_LOCKS = 128, LW_MESSAGE_BYTES = 4096 };

/* All the threads of a call share it. */
struct lw_run {
    const lw_pipeline* pipeline;
    void* user_context;
    /* In a bounds query: an lw_proposal for each dimension of each buffer. */
    int32_t* shapes;
    /* For the hooks of lw_device to use as they like. */
    void* device;

    /* Of the first failure. */
    int32_t code;
    char message[LW_MESSAGE_BYTES];

    /* All that is allocated now. */
    struct lw_block* blocks;
    int32_t blocks_lock;

    /* It guards the semaphores and the helpers. */
    lw_monitor monitor;
    struct lw_helper* idle_helpers;
    int32_t address_locks[LW_ADDRESS_LOCKS];

    lw_profiler profiler;
    void* profiler_context;
    const char* stage;
    int64_t stage_start;
};

LW_API bool lw_try_spin_lock(int32_t* lock) {
    return __atomic_load_n(lock, __ATOMIC_RELAXED) == 0 && __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) == 0;
}

/* A holder that takes long has lost its processor, and may be waiting for this one. */
LW_API void lw_back_off(uint32_t tries) {
    if (tries % 256 == 255) {
        lw_system_yield();
    }
}

/* For what is held for a few instructions. Zero is a free lock, so it needs no setting up. */
LW_API void lw_spin_lock(int32_t* lock) {
    for (uint32_t tries = 0; !lw_try_spin_lock(lock); tries++) {
        lw_back_off(tries);
    }
}

LW_API void lw_spin_unlock(int32_t* lock) {
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}
