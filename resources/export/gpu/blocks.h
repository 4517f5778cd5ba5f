/* Memory on the device. Allocating it is slow, so what a call has finished with is kept for the next. */

typedef struct lw_device_block {
    struct lw_device_block *next;
    lw_api_memory memory;
    size_t bytes;
    /* How many calls had ended when it became a spare. */
    uint64_t spare_since;
} lw_device_block;

/* A spare goes when this many calls have ended without it, or when there are this many newer ones. */
enum { LW_CALLS_FOR_A_SPARE = 8, LW_MOST_SPARES = 512 };

static inline void lw_give_back(lw_device_block *block) {
    if (block) {
        block->spare_since = lw_gpu.ended_calls;
        block->next = lw_gpu.spares;
        lw_gpu.spares = block;
    }
}

/* Keeps no more than the newest `most`. */
static inline void lw_trim_spares(lw_turn *turn, int most) {
    lw_device_block **link = &lw_gpu.spares;
    for (; *link && most > 0 && lw_gpu.ended_calls - (*link)->spare_since < LW_CALLS_FOR_A_SPARE; most--) {
        link = &(*link)->next;
    }
    if (*link) {
        /* A kernel may still be using one. */
        lw_wait_for_device(turn);
    }
    while (*link) {
        lw_device_block *block = *link;
        *link = block->next;
        if (!lw_api_free(&turn->fault, block->memory)) {
            lw_explain(&turn->fault, halide_error_code_device_free_failed, "cannot free memory on '%s'", lw_gpu.name);
        }
        free(block);
    }
}

/* The smallest that fits, unless more than half of it would be wasted. */
static inline lw_device_block *lw_take_spare(size_t bytes) {
    lw_device_block **best = NULL;
    for (lw_device_block **link = &lw_gpu.spares; *link; link = &(*link)->next) {
        if ((*link)->bytes >= bytes && (*link)->bytes / 2 <= bytes && (!best || (*link)->bytes < (*best)->bytes)) {
            best = link;
        }
    }
    lw_device_block *block = best ? *best : NULL;
    if (block) {
        *best = block->next;
    }
    return block;
}

/* Its contents are left from anything. Atomics work on whole words, and no API allocates zero bytes, so it is padded. */
static inline lw_device_block *lw_take_block(lw_turn *turn, size_t bytes, const char *name) {
    lw_fault *fault = &turn->fault;
    const size_t padded = bytes > 0 ? (bytes + 7) / 8 * 8 : 8;
    if ((int64_t)padded > lw_gpu.limits.buffer_bytes) {
        lw_explain(fault, halide_error_code_device_malloc_failed,
                   "'%s' takes %zu bytes, but the limit of '%s' for one buffer is %lld", name, bytes, lw_gpu.name,
                   (long long)lw_gpu.limits.buffer_bytes);
        return NULL;
    }
    lw_device_block *block = lw_take_spare(padded);
    if (block) {
        return block;
    }
    lw_trim_spares(turn, LW_MOST_SPARES);
    block = fault->code == 0 ? (lw_device_block *)lw_room_for(fault, 1, sizeof *block) : NULL;
    bool ok = block && lw_api_allocate(fault, padded, &block->memory);
    if (block && !ok && fault->is_out_of_memory && lw_gpu.spares) {
        lw_clear_fault(fault);
        lw_trim_spares(turn, 0);
        ok = fault->code == 0 && lw_api_allocate(fault, padded, &block->memory);
    }
    if (!ok) {
        lw_explain(fault, halide_error_code_device_malloc_failed, "cannot allocate %zu bytes for '%s' on '%s'", bytes,
                   name, lw_gpu.name);
        free(block);
        return NULL;
    }
    block->bytes = padded;
    return block;
}
