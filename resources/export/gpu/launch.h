/* Launches. */

/* The room of the largest argument. */
enum { LW_ARGUMENT_BYTES = 8 };

/* A launch on its way. */
typedef struct lw_launching {
    lw_turn turn;
    const lw_kernel *kernel;
    lw_api_work work;
    /* Of all shared arrays, which may be more than `work` can hold. */
    int64_t shared_bytes;
    lw_device_block *status_block;
    uint32_t *status;
} lw_launching;

/* Gives whether the amount is within the device's limit. */
static inline bool lw_is_within(lw_launching *launching, int64_t amount, int64_t limit, const char *what, int axis) {
    static const char *const axes[] = {"", " along x", " along y", " along z"};
    return amount <= limit || lw_explain(&launching->turn.fault, halide_error_code_device_run_failed,
                                         "the kernel of '%s' has %lld %s%s, but the limit of '%s' is %lld",
                                         launching->kernel->stage, (long long)amount, what, axes[axis + 1], lw_gpu.name,
                                         (long long)limit);
}

static inline bool lw_set_shape(lw_launching *launching, lw_extents blocks, lw_extents threads) {
    const lw_device_limits *limits = &lw_gpu.limits;
    const int64_t group = lw_chosen.group_size > 0 ? lw_chosen.group_size : lw_kernels()->default_group_size;
    /* The last group's spare threads count too, in an int. */
    if (launching->kernel->is_grouped && blocks.along[0] <= INT32_MAX - group) {
        threads.along[0] = group;
        blocks.along[0] = (blocks.along[0] + group - 1) / group;
    }
    const int64_t count = lw_size_times(lw_size_times(threads.along[0], threads.along[1]), threads.along[2]);
    bool ok = lw_is_within(launching, count, limits->threads, "threads in a block", -1);
    for (int axis = 0; ok && axis < 3; axis++) {
        ok = lw_is_within(launching, threads.along[axis], limits->threads_along[axis], "threads in a block", axis) &&
             lw_is_within(launching, blocks.along[axis], limits->blocks_along[axis], "blocks", axis) &&
             lw_is_within(launching, blocks.along[axis] * threads.along[axis], limits->grid_threads, "threads", axis);
        launching->work.blocks[axis] = (unsigned)blocks.along[axis];
        launching->work.threads[axis] = (unsigned)threads.along[axis];
    }
    return ok;
}

static inline bool lw_pack(lw_api_work *work, const void *value, size_t size) {
    const size_t offset = (work->packed_bytes + size - 1) / size * size;
    memcpy(work->packed + offset, value, size);
    work->values[work->count] = work->packed + offset;
    work->sizes[work->count++] = size;
    work->packed_bytes = offset + size;
    return true;
}

static inline bool lw_pack_array(lw_launching *launching, lw_array array, bool is_written) {
    lw_twin *twin = lw_twin_on_device(&launching->turn, array);
    if (!twin || (array.role == LW_CONSTANT && twin->device_is_stale && !lw_upload(&launching->turn, twin))) {
        return false;
    }
    /* Another thread may have copied it since the transfer. */
    twin->host_is_stale = twin->host_is_stale || is_written;
    return lw_pack(&launching->work, &twin->block->memory, sizeof(lw_api_memory));
}

static inline bool lw_pack_shared_array(lw_launching *launching, int64_t bytes) {
    lw_api_work *work = &launching->work;
    const int64_t padded = bytes > 0 ? (bytes + 7) / 8 * 8 : 8;
    const int32_t start = (int32_t)(work->shared_bytes / 8);
    lw_pack(work, &start, sizeof start);
    work->sizes[work->count - 1] = (size_t)padded;
    work->is_shared[work->count - 1] = true;
    work->shared_bytes += (size_t)padded;
    launching->shared_bytes += padded;
    return true;
}

static inline bool lw_pack_status(lw_launching *launching) {
    lw_turn *turn = &launching->turn;
    const lw_status_layout *reports = launching->kernel->reports;
    launching->status = (uint32_t *)lw_room_for(&turn->fault, (size_t)reports->words, sizeof(uint32_t));
    if (launching->status) {
        launching->status_block = lw_take_block(turn, (size_t)reports->words * sizeof(uint32_t), "status");
    }
    const size_t head = (size_t)(reports->print_word + (reports->prints > 0 ? 1 : 0)) * sizeof(uint32_t);
    return launching->status_block &&
           lw_api_upload(&turn->fault, launching->status_block->memory, launching->status, head, NULL) &&
           lw_pack(&launching->work, &launching->status_block->memory, sizeof(lw_api_memory));
}

static inline bool lw_pack_argument(lw_launching *launching, lw_parameter parameter, const void *arguments) {
    if (parameter.kind == LW_STATUS) {
        return lw_pack_status(launching);
    }
    const void *member = (const char *)arguments + parameter.offset;
    switch (parameter.kind) {
    case LW_32_BITS:
        return lw_pack(&launching->work, member, 4);
    case LW_64_BITS:
        return lw_pack(&launching->work, member, 8);
    case LW_SHARED_ARRAY:
        return lw_pack_shared_array(launching, *(const int64_t *)member);
    default:
        return lw_pack_array(launching, *(const lw_array *)member, parameter.kind == LW_WRITTEN_ARRAY);
    }
}

static inline bool lw_pack_arguments(lw_launching *launching, const void *arguments) {
    lw_api_work *work = &launching->work;
    const size_t count = (size_t)launching->kernel->parameter_count;
    /* One allocation holds all four lists, those with the widest elements first. */
    work->packed = (unsigned char *)lw_room_for(&launching->turn.fault, count,
                                                LW_ARGUMENT_BYTES + sizeof(void *) + sizeof(size_t) + sizeof(bool));
    if (!work->packed) {
        return false;
    }
    work->values = (void **)(void *)(work->packed + count * LW_ARGUMENT_BYTES);
    work->sizes = (size_t *)(void *)(work->values + count);
    work->is_shared = (bool *)(work->sizes + count);
    launching->shared_bytes = launching->kernel->shared_bytes;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = lw_pack_argument(launching, launching->kernel->parameters[i], arguments);
    }
    return ok &&
           lw_is_within(launching, launching->shared_bytes, lw_gpu.limits.shared_bytes,
                        "bytes of shared memory in a block", -1) &&
           lw_is_within(launching, (int64_t)work->packed_bytes, lw_gpu.limits.argument_bytes, "bytes of arguments", -1);
}

/* Some drivers launch more threads than they say that a kernel can have, so that only explains a failure. */
static inline bool lw_start_kernel(lw_launching *launching) {
    lw_turn *turn = &launching->turn;
    const lw_kernel *kernel = launching->kernel;
    lw_found_kernel *found = &lw_gpu.found[kernel->number];
    if (!found->function && !lw_api_find(&turn->fault, kernel->function, &found->function, &found->most_threads)) {
        return lw_explain(&turn->fault, halide_error_code_device_run_failed, "cannot find '%s' in %s", kernel->function,
                          lw_kernels()->name);
    }
    double ms = 0;
    if (lw_api_launch(&turn->fault, found->function, &launching->work, lw_if_timed(turn, &ms))) {
        lw_report_command(turn, "kernel", kernel->stage, "", ms);
        return true;
    }
    const unsigned *threads = launching->work.threads;
    lw_is_within(launching, (int64_t)threads[0] * threads[1] * threads[2], found->most_threads,
                 "threads in a block, for all its registers", -1);
    return false;
}

/* `arguments` is the kernel's own struct. It gives zero, or the code of the run's failure. */
static inline int lw_launch(lw_run *run, const lw_kernel *kernel, lw_extents blocks, lw_extents threads,
                            const void *arguments) {
    for (int axis = 0; axis < 3; axis++) {
        if (blocks.along[axis] < 1 || threads.along[axis] < 1) {
            return 0;
        }
    }
    lw_launching launching;
    memset(&launching, 0, sizeof launching);
    launching.kernel = kernel;
    lw_turn *turn = &launching.turn;
    lw_begin_turn(turn, run);
    const bool ok = lw_reach_device(turn) && lw_set_shape(&launching, blocks, threads) &&
                    lw_pack_arguments(&launching, arguments) && lw_start_kernel(&launching) &&
                    (!launching.status || lw_api_download(&turn->fault, launching.status, launching.status_block->memory,
                                                          (size_t)kernel->reports->words * sizeof(uint32_t), NULL));
    if (!ok) {
        lw_explain(&turn->fault, halide_error_code_device_run_failed, "cannot run the kernel of '%s' on '%s'",
                   kernel->stage, lw_gpu.name);
    } else if (launching.status) {
        lw_read_status(turn, kernel, launching.status);
    }
    lw_give_back(launching.status_block);
    free(launching.status);
    free(launching.work.packed);
    lw_end_turn(turn);
    return lw_failure(run);
}
