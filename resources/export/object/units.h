/* What the units of the machine form see of the runtime, as engine/runtime/abi.h has it, and the services behind that.
 */

/* A field takes eight bytes on every machine. */
#define LW_SLOT _Alignas(8)

typedef struct lw_services lw_services;

/* What the runtime must know of an instruction that calls it. */
typedef struct lw_site {
    /* A message, or the name of a buffer or a stage. */
    const char* text;
    int32_t position;
    /* The error code of a check, or which memoized statement it is. */
    int32_t number;
    /* How many that statement fills. */
    int32_t buffers;
} lw_site;

typedef struct lw_instance {
    /* By position. */
    const lw_site* sites;
    int32_t site_count;
    /* Whether it, or one that it calls, waits for another thread. */
    int32_t waits;
} lw_instance;

typedef struct lw_callable {
    LW_SLOT int32_t (*code)(const void* frame, lw_services* services, const struct lw_callable* self, int64_t task);
    LW_SLOT const struct lw_callable* callees;
    LW_SLOT const lw_instance* instance;
} lw_callable;

typedef int32_t (*lw_words_service)(lw_services* services, const int64_t* words, int64_t count);

/* Each task has its own. */
struct lw_services {
    LW_SLOT const lw_callable* running;
    LW_SLOT int64_t calling;
    LW_SLOT void* (*allocate)(lw_services*, int64_t count, int64_t element_bytes);
    LW_SLOT void (*free)(lw_services*, void* address);
    LW_SLOT int32_t (*parallel)(lw_services*, const lw_callable* body, const void* frame, int64_t first, int64_t end);
    LW_SLOT int32_t (*fork)(lw_services*, const lw_callable* producer, const void* producer_frame,
                            const lw_callable* consumer, const void* consumer_frame);
    LW_SLOT int32_t (*acquire)(lw_services*, int64_t* semaphore, int64_t count);
    LW_SLOT void (*release)(lw_services*, int64_t* semaphore, int64_t count);
    LW_SLOT void (*lock)(lw_services*, const void* address);
    LW_SLOT void (*unlock)(lw_services*);
    LW_SLOT lw_words_service fail;
    LW_SLOT lw_words_service print;
    LW_SLOT lw_words_service recall;
    LW_SLOT lw_words_service remember;
    LW_SLOT lw_words_service device;
    LW_SLOT void (*clock)(lw_services*);
    /* Units do not see the rest. */
    LW_SLOT lw_run* run;
    const void* locked;
    lw_spares spares;
};

/* A unit with its arguments. */
typedef struct lw_closure {
    lw_run* run;
    const lw_callable* unit;
    const void* frame;
} lw_closure;

static int lw_run_closure(const lw_closure* closure, int64_t task);

static const lw_site* lw_calling_site(const lw_services* services) {
    const lw_site* first = services->running->instance->sites;
    for (int32_t count = services->running->instance->site_count; count > 1; count -= count / 2) {
        first += first[count / 2].position <= services->calling ? count / 2 : 0;
    }
    return first;
}

/* An alignment beyond that of lw_allocate takes room of its own, which ends with the address to free. */
static void* lw_serve_allocate(lw_services* services, int64_t count, int64_t element_bytes) {
    const int64_t spare = lw_storage_alignment > LW_BLOCK_BYTES ? lw_storage_alignment / element_bytes : 0;
    char* block =
        lw_reuse(services->run, &services->spares, count + spare, element_bytes, lw_calling_site(services)->text);
    if (!block || lw_storage_alignment <= LW_BLOCK_BYTES) {
        return block;
    }
    void** elements = (void**)(block + lw_storage_alignment - (uintptr_t)block % (uintptr_t)lw_storage_alignment);
    elements[-1] = block;
    return elements;
}

/* A small block is mostly wanted again in the next turn of a loop. Keeping a large one would only raise the peak. */
static void lw_serve_free(lw_services* services, void* address) {
    void* elements = lw_storage_alignment > LW_BLOCK_BYTES ? ((void**)address)[-1] : address;
    if (lw_block_before(elements)->bytes <= 256 << 10) {
        lw_set_aside(&services->spares, elements);
    } else {
        lw_free(services->run, elements);
    }
}

static int lw_run_task(void* user_context, int task, uint8_t* bytes) {
    (void)user_context;
    const lw_closure* closure = (const lw_closure*)bytes;
    return lw_run_closure(closure, task) == 0 ? 0 : lw_failure(closure->run);
}

static int32_t lw_serve_parallel(lw_services* services, const lw_callable* body, const void* frame, int64_t first,
                                 int64_t end) {
    if (first >= end) {
        return 0;
    }
    lw_closure closure = {services->run, body, frame};
    /* In a pool that is not ours, a task that waits could hold up the very work that it waits for. */
    const halide_do_par_for_t run_all = body->instance->waits ? lw_run_on_pool : halide_do_par_for;
    const int result =
        run_all(services->run->user_context, lw_run_task, (int)first, (int)(end - first), (uint8_t*)&closure);
    const int64_t words[] = {result};
    return result == 0 ? 0 : lw_fail(services->run, result, "a parallel loop has ended with the error {i}", words);
}

static int lw_run_side(lw_run* run, const void* closure) {
    (void)run;
    return lw_run_closure(closure, 0);
}

static int32_t lw_serve_fork(lw_services* services, const lw_callable* producer, const void* producer_frame,
                             const lw_callable* consumer, const void* consumer_frame) {
    const lw_closure producing = {services->run, producer, producer_frame};
    const lw_closure consuming = {services->run, consumer, consumer_frame};
    return lw_fork(services->run, lw_run_side, &producing, lw_run_side, &consuming);
}

static int32_t lw_serve_acquire(lw_services* services, int64_t* semaphore, int64_t count) {
    return lw_acquire(services->run, semaphore, count);
}

static void lw_serve_release(lw_services* services, int64_t* semaphore, int64_t count) {
    lw_release(services->run, semaphore, count);
}

static void lw_serve_lock(lw_services* services, const void* address) {
    services->locked = address;
    lw_lock(services->run, address);
}

static void lw_serve_unlock(lw_services* services) {
    lw_unlock(services->run, services->locked);
}

static int32_t lw_serve_fail(lw_services* services, const int64_t* words, int64_t count) {
    (void)count;
    const lw_site* site = lw_calling_site(services);
    return lw_fail(services->run, site->number, site->text, words);
}

static int32_t lw_serve_print(lw_services* services, const int64_t* words, int64_t count) {
    (void)count;
    lw_print(services->run, lw_calling_site(services)->text, words);
    return 0;
}

static int32_t lw_serve_recall(lw_services* services, const int64_t* words, int64_t count) {
    const lw_site* site = lw_calling_site(services);
    return lw_recall(services->run, site->number, site->buffers, words, (int)count);
}

static int32_t lw_serve_remember(lw_services* services, const int64_t* words, int64_t count) {
    const lw_site* site = lw_calling_site(services);
    lw_remember(services->run, site->number, site->buffers, words, (int)count);
    return 0;
}

static void lw_serve_clock(lw_services* services) {
    lw_clock(services->run, lw_calling_site(services)->text);
}

static int lw_run_closure(const lw_closure* closure, int64_t task) {
    lw_services services = {
        .running = closure->unit,
        .allocate = lw_serve_allocate,
        .free = lw_serve_free,
        .parallel = lw_serve_parallel,
        .fork = lw_serve_fork,
        .acquire = lw_serve_acquire,
        .release = lw_serve_release,
        .lock = lw_serve_lock,
        .unlock = lw_serve_unlock,
        .fail = lw_serve_fail,
        .print = lw_serve_print,
        .recall = lw_serve_recall,
        .remember = lw_serve_remember,
        .clock = lw_serve_clock,
        .run = closure->run,
    };
    const int status = closure->unit->code(closure->frame, &services, closure->unit, task);
    lw_free_spares(closure->run, &services.spares);
    return status;
}
