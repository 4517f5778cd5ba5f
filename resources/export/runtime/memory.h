/* The heap. A run knows all its blocks, so code that fails need only return. */

/* It stands before the elements, and its room keeps them as aligned as the allocator made it. */
typedef struct lw_block {
    struct lw_block* older;
    struct lw_block* newer;
    struct lw_block* next_spare;
    int64_t bytes;
} lw_block;

enum { LW_BLOCK_BYTES = 64 };

LW_API lw_block* lw_block_before(void* elements) {
    return (lw_block*)(void*)((char*)elements - LW_BLOCK_BYTES);
}

/* Fails and gives null if there is no room, or if the count is 2^31, which stands for any that is too large. It gives
   an address for a count of zero too. */
LW_API void* lw_allocate(lw_run* run, int64_t count, int64_t element_bytes, const char* name) {
    if (count > INT32_MAX || (count > 0 && (uint64_t)(count * element_bytes) > SIZE_MAX / 2)) {
        const int64_t words[] = {lw_address_word(name)};
        lw_fail(run, halide_error_code_buffer_allocation_too_large,
                "the storage of '{s}' would be larger than a buffer can be", words);
        return NULL;
    }
    const int64_t bytes = count > 0 ? count * element_bytes : 0;
    lw_block* block = (lw_block*)halide_malloc(run->user_context, (size_t)bytes + LW_BLOCK_BYTES);
    if (!block) {
        const int64_t words[] = {bytes, lw_address_word(name)};
        lw_fail(run, halide_error_code_out_of_memory, "out of memory: there are no {i} bytes for '{s}'", words);
        return NULL;
    }
    block->bytes = bytes;
    lw_spin_lock(&run->blocks_lock);
    block->older = run->blocks;
    block->newer = NULL;
    if (run->blocks) {
        run->blocks->newer = block;
    }
    run->blocks = block;
    lw_spin_unlock(&run->blocks_lock);
    return (char*)block + LW_BLOCK_BYTES;
}

LW_API void lw_free_block(lw_run* run, lw_block* block) {
    lw_spin_lock(&run->blocks_lock);
    *(block->newer ? &block->newer->older : &run->blocks) = block->older;
    if (block->older) {
        block->older->newer = block->newer;
    }
    lw_spin_unlock(&run->blocks_lock);
    halide_free(run->user_context, block);
}

/* The address may be null. */
LW_API void lw_free(lw_run* run, void* address) {
    if (address) {
        lw_free_block(run, lw_block_before(address));
    }
}

/* The blocks that one turn of a loop leaves to the next. They stay the run's, and only one thread uses them. */
typedef struct lw_spares {
    lw_block* first;
} lw_spares;

LW_API void lw_free_spares(lw_run* run, lw_spares* spares) {
    while (spares->first) {
        lw_block* block = spares->first;
        spares->first = block->next_spare;
        lw_free_block(run, block);
    }
}

/* As lw_allocate, but it takes a spare block if one is large enough. */
LW_API void* lw_reuse(lw_run* run, lw_spares* spares, int64_t count, int64_t element_bytes, const char* name) {
    for (lw_block** place = &spares->first; *place && count <= INT32_MAX; place = &(*place)->next_spare) {
        lw_block* block = *place;
        if (block->bytes >= count * element_bytes) {
            *place = block->next_spare;
            return (char*)block + LW_BLOCK_BYTES;
        }
    }
    /* Else sizes that grow from turn to turn would leave ever more. */
    lw_free_spares(run, spares);
    return lw_allocate(run, count, element_bytes, name);
}

LW_API void lw_set_aside(lw_spares* spares, void* address) {
    lw_block* block = lw_block_before(address);
    block->next_spare = spares->first;
    spares->first = block;
}

/* What a run that failed has left. */
LW_API void lw_free_all(lw_run* run) {
    while (run->blocks) {
        lw_free_block(run, run->blocks);
    }
}
