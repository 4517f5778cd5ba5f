/* The device, which is opened when a call first needs it and kept until NAME_release. One lock guards all of it, so
   the threads of a parallel loop and several callers take turns at one queue. */

/* All the kernels, as NAME_kernels.h has them. */
typedef struct lw_source_of_kernels {
    const char *name;
    const char *text;
    int kernels;
    int default_group_size;
} lw_source_of_kernels;

static inline const lw_source_of_kernels *lw_kernels(void);

/* What NAME_set_option has set. Null and zero stand for the defaults. */
static struct {
    char *device;
    char *text;
    char **options;
    int option_count;
    int group_size;
} lw_chosen;

typedef struct lw_found_kernel {
    lw_api_function function;
    /* Fewer than the device allows, if it needs many registers. */
    int64_t most_threads;
} lw_found_kernel;

static struct {
    bool is_open;
    char name[LW_DEVICE_NAME_BYTES];
    lw_device_limits limits;
    /* By the kernel's number. */
    lw_found_kernel *found;
    struct lw_device_block *spares;
    struct lw_twin *constants;
    /* It is closed as soon as no call is running. */
    bool must_close;
    int running_calls;
    uint64_t ended_calls;
} lw_gpu;

static pthread_mutex_t lw_gpu_lock = PTHREAD_MUTEX_INITIALIZER;

/* One thread's turn with the lock. */
typedef struct lw_turn {
    lw_run *run;
    bool has_entered;
    lw_fault fault;
} lw_turn;

static inline void lw_free_kept_memory(lw_turn *turn);

static inline char lw_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static inline bool lw_contains(const char *name, const char *part) {
    for (; *name != '\0'; name++) {
        size_t same = 0;
        while (part[same] != '\0' && lw_lower_case(name[same]) == lw_lower_case(part[same])) {
            same++;
        }
        if (part[same] == '\0') {
            return true;
        }
    }
    return false;
}

/* `wanted` is a number or a part of a name, or null. Digits that number no device may be a name's, as 4090 is. Gives -1
   if there is no such device. */
static inline int lw_choose_device(lw_fault *fault, const char *wanted, lw_device_list *list) {
    memset(list, 0, sizeof *list);
    if (!lw_api_list(fault, list) || list->count == 0) {
        lw_explain(fault, halide_error_code_gpu_device_error, "there is no %s device", lw_api_name);
        return -1;
    }
    if (!wanted || *wanted == '\0' || strcmp(wanted, "-1") == 0) {
        return list->preferred;
    }
    const int number = lw_read_count(wanted, 99);
    if (number >= 0 && number < list->count) {
        return number;
    }
    char all[LW_MESSAGE_BYTES] = "";
    for (int i = 0; i < list->count; i++) {
        if (number < 0 && lw_contains(list->names[i], wanted)) {
            return i;
        }
        lw_extend(all, sizeof all, "%s%d '%s'", i > 0 ? ", " : "", i, list->names[i]);
    }
    lw_explain(fault, halide_error_code_gpu_device_error, "there is no %s device '%s'; the devices are: %s",
               lw_api_name, wanted, all);
    return -1;
}

static inline bool lw_enter_device(lw_turn *turn) {
    turn->has_entered = turn->has_entered || lw_api_enter(&turn->fault);
    return turn->has_entered ||
           lw_explain(&turn->fault, halide_error_code_gpu_device_error, "cannot use '%s'", lw_gpu.name);
}

static inline void lw_leave_device(lw_turn *turn) {
    if (turn->has_entered && !lw_api_leave(&turn->fault)) {
        lw_explain(&turn->fault, halide_error_code_gpu_device_error, "cannot leave '%s'", lw_gpu.name);
    }
    turn->has_entered = false;
}

static inline bool lw_wait_for_device(lw_turn *turn) {
    return lw_enter_device(turn) &&
           (lw_api_wait(&turn->fault) ||
            lw_explain(&turn->fault, halide_error_code_device_sync_failed, "a kernel has failed on '%s'", lw_gpu.name));
}

/* Goes on after a failure, so that as much as possible is freed. */
static inline void lw_close_device(lw_turn *turn) {
    lw_fault *fault = &turn->fault;
    bool ok = true;
    if (lw_gpu.found) {
        lw_enter_device(turn);
        lw_free_kept_memory(turn);
        for (int i = 0; i < lw_kernels()->kernels; i++) {
            ok = (!lw_gpu.found[i].function || lw_api_drop(fault, lw_gpu.found[i].function)) && ok;
        }
        ok = lw_api_unload(fault) && ok;
    }
    lw_leave_device(turn);
    if (!lw_api_close(fault) || !ok) {
        lw_explain(fault, halide_error_code_gpu_device_error, "cannot close '%s'", lw_gpu.name);
    }
    free(lw_gpu.found);
    lw_gpu.found = NULL;
    lw_gpu.is_open = lw_gpu.must_close = false;
}

static inline bool lw_open_device(lw_turn *turn) {
    lw_fault *fault = &turn->fault;
    lw_device_list list;
    const int number = lw_choose_device(fault, lw_chosen.device ? lw_chosen.device : getenv("HL_GPU_DEVICE"), &list);
    if (number < 0) {
        return false;
    }
    memcpy(lw_gpu.name, list.names[number], sizeof lw_gpu.name);
    if (!lw_api_open(fault, number, &lw_gpu.limits)) {
        return lw_explain(fault, halide_error_code_gpu_device_error, "cannot open '%s'", lw_gpu.name);
    }
    const lw_source_of_kernels *file = lw_kernels();
    const lw_api_program program = {file->name, lw_chosen.text ? lw_chosen.text : file->text,
                                    (const char *const *)lw_chosen.options, lw_chosen.option_count};
    if (!lw_enter_device(turn)) {
        return false;
    }
    lw_gpu.found = (lw_found_kernel *)lw_room_for(fault, (size_t)file->kernels, sizeof *lw_gpu.found);
    return (lw_gpu.found && lw_api_load(fault, &program)) ||
           lw_explain(fault, halide_error_code_gpu_device_error, "cannot build %s%s for '%s'",
                      lw_chosen.text ? "the loaded " : "", file->name, lw_gpu.name);
}

/* After it the API may be called, until the turn ends. */
static inline bool lw_reach_device(lw_turn *turn) {
    if (!lw_gpu.is_open) {
        lw_gpu.is_open = lw_open_device(turn);
    }
    if (!lw_gpu.is_open) {
        lw_close_device(turn);
        return false;
    }
    return lw_enter_device(turn);
}

/* `run` is null outside a call. */
static inline void lw_begin_turn(lw_turn *turn, lw_run *run) {
    turn->run = run;
    turn->has_entered = false;
    lw_clear_fault(&turn->fault);
    pthread_mutex_lock(&lw_gpu_lock);
}

/* Fails the run if the turn has failed, and gives the code. */
static inline int lw_end_turn(lw_turn *turn) {
    lw_leave_device(turn);
    lw_gpu.must_close = lw_gpu.is_open && (lw_gpu.must_close || turn->fault.is_from_api);
    if (lw_gpu.must_close && lw_gpu.running_calls == 0) {
        lw_close_device(turn);
    }
    pthread_mutex_unlock(&lw_gpu_lock);
    const int64_t words[] = {lw_address_word(turn->fault.text)};
    return turn->fault.code != 0 && turn->run ? lw_fail(turn->run, turn->fault.code, "{s}", words) : turn->fault.code;
}

/* Where the API is to put a command's time: nowhere, unless a profiler wants it. */
static inline double *lw_if_timed(const lw_turn *turn, double *ms) {
    return turn->run->profiler ? ms : NULL;
}

static inline void lw_report_command(const lw_turn *turn, const char *verb, const char *name, const char *rest,
                                     double ms) {
    if (turn->run->profiler) {
        char what[256] = "";
        lw_extend(what, sizeof what, "%s %.200s%s", verb, name, rest);
        lw_report(turn->run, what, ms);
    }
}
