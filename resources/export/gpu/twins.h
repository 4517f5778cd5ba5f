/* A buffer that kernels touch has a twin on the device, with the same strides. It is copied whole, and only when the
   side that needs it is stale. The twins of a call are listed in its run, and those of constants outlive it. */

typedef enum lw_role { LW_INPUT, LW_OUTPUT, LW_INTERNAL, LW_CONSTANT } lw_role;

/* A buffer on the host. */
typedef struct lw_array {
    const char* name;
    lw_role role;
    /* Of an input or an output. */
    const halide_buffer_t* descriptor;
    /* Of the others. */
    const void* first;
    int64_t bytes;
} lw_array;

static inline lw_array lw_input(const char* name, const halide_buffer_t* descriptor) {
    const lw_array array = {name, LW_INPUT, descriptor, NULL, 0};
    return array;
}

static inline lw_array lw_output(const char* name, const halide_buffer_t* descriptor) {
    const lw_array array = {name, LW_OUTPUT, descriptor, NULL, 0};
    return array;
}

static inline lw_array lw_storage(const char* name, void* first, int64_t bytes) {
    const lw_array array = {name, LW_INTERNAL, NULL, first, bytes};
    return array;
}

static inline lw_array lw_constant(const char* name, const void* first, int64_t bytes) {
    const lw_array array = {name, LW_CONSTANT, NULL, first, bytes};
    return array;
}

typedef struct lw_twin {
    struct lw_twin* next;
    lw_array array;
    /* From the lowest element on the host to the highest. */
    unsigned char* lowest;
    size_t bytes;
    /* There are bytes between the elements, which are not ours to write. */
    bool has_gaps;
    bool host_is_stale;
    bool device_is_stale;
    /* Null until the device needs it. */
    lw_device_block* block;
} lw_twin;

/* What follows a transfer does with the buffer. With LW_READS_SO_FAR another thread may be in the middle of writing its
   next rows on the host, and will not say so again. */
typedef enum lw_use { LW_READS, LW_WRITES, LW_READS_SO_FAR } lw_use;

/* The list of a call's twins, at which its run points. */
static inline lw_twin** lw_twins_of(const lw_turn* turn) {
    return (lw_twin**)turn->run->device;
}

static inline void lw_locate(lw_twin* twin) {
    const halide_buffer_t* buffer = twin->array.descriptor;
    if (!buffer) {
        twin->lowest = (unsigned char*)(uintptr_t)twin->array.first;
        twin->bytes = twin->array.bytes > 0 ? (size_t)twin->array.bytes : 0;
        return;
    }
    int64_t below = 0, above = 0, count = 1;
    for (int i = 0; i < buffer->dimensions; i++) {
        const int64_t reach = ((int64_t)buffer->dim[i].extent - 1) * buffer->dim[i].stride;
        *(reach < 0 ? &below : &above) += reach;
        count *= buffer->dim[i].extent;
    }
    const int64_t element_bytes = (buffer->type.bits + 7) / 8;
    twin->lowest = buffer->host + below * element_bytes;
    twin->bytes = (size_t)((above - below + 1) * element_bytes);
    twin->has_gaps = count != above - below + 1;
}

/* Where the twin is listed, or else the end of the list. Storage in a parallel loop exists many times at once, so it is
   known by its address. */
static inline lw_twin** lw_link_to_twin(const lw_turn* turn, lw_array array) {
    lw_twin** link = array.role == LW_CONSTANT ? &lw_gpu.constants : lw_twins_of(turn);
    while (*link && ((*link)->array.role != array.role || (*link)->array.descriptor != array.descriptor ||
                     (*link)->array.first != array.first || (*link)->array.bytes != array.bytes)) {
        link = &(*link)->next;
    }
    return link;
}

/* A new one is stale on the device if it is an input or a constant, and else current on both sides. */
static inline lw_twin* lw_twin_of(lw_turn* turn, lw_array array) {
    lw_twin** link = lw_link_to_twin(turn, array);
    if (*link) {
        return *link;
    }
    *link = (lw_twin*)lw_room_for(&turn->fault, 1, sizeof **link);
    if (*link) {
        (*link)->array = array;
        (*link)->device_is_stale = array.role == LW_INPUT || array.role == LW_CONSTANT;
        lw_locate(*link);
    }
    return *link;
}

static inline void lw_drop_twin(lw_twin** link) {
    lw_twin* twin = *link;
    *link = twin->next;
    lw_give_back(twin->block);
    free(twin);
}

static inline void lw_free_kept_memory(lw_turn* turn) {
    while (lw_gpu.constants) {
        lw_drop_twin(&lw_gpu.constants);
    }
    lw_trim_spares(turn, 0);
}

/* The twin, with room on the device. */
static inline lw_twin* lw_twin_on_device(lw_turn* turn, lw_array array) {
    lw_twin* twin = lw_reach_device(turn) ? lw_twin_of(turn, array) : NULL;
    if (twin && !twin->block) {
        twin->block = lw_take_block(turn, twin->bytes, array.name);
    }
    return twin && twin->block ? twin : NULL;
}

static inline bool lw_upload(lw_turn* turn, lw_twin* twin) {
    double ms = 0;
    if (twin->bytes > 0 &&
        !lw_api_upload(&turn->fault, twin->block->memory, twin->lowest, twin->bytes, lw_if_timed(turn, &ms))) {
        return lw_explain(&turn->fault, halide_error_code_copy_to_device_failed, "cannot copy '%s' to '%s'",
                          twin->array.name, lw_gpu.name);
    }
    twin->device_is_stale = false;
    lw_report_command(turn, "copy", twin->array.name, " to the device", ms);
    return true;
}

/* Copies the elements alone, between two places with the buffer's layout. */
static inline void lw_copy_elements(const halide_buffer_t* buffer, int dimensions, const unsigned char* from,
                                    unsigned char* to) {
    const int64_t element_bytes = (buffer->type.bits + 7) / 8;
    if (dimensions == 0 || (dimensions == 1 && buffer->dim[0].stride == 1)) {
        memcpy(to, from, (size_t)((dimensions == 0 ? 1 : buffer->dim[0].extent) * element_bytes));
        return;
    }
    for (int64_t i = 0; i < buffer->dim[dimensions - 1].extent; i++) {
        const int64_t offset = i * buffer->dim[dimensions - 1].stride * element_bytes;
        lw_copy_elements(buffer, dimensions - 1, from + offset, to + offset);
    }
}

static inline bool lw_download(lw_turn* turn, lw_twin* twin) {
    double ms = 0;
    unsigned char* all = twin->has_gaps ? (unsigned char*)lw_room_for(&turn->fault, twin->bytes, 1) : twin->lowest;
    const bool ok = twin->bytes == 0 ||
                    (all && lw_enter_device(turn) &&
                     lw_api_download(&turn->fault, all, twin->block->memory, twin->bytes, lw_if_timed(turn, &ms)));
    if (twin->has_gaps) {
        const halide_buffer_t* buffer = twin->array.descriptor;
        if (ok) {
            lw_copy_elements(buffer, buffer->dimensions, all + (buffer->host - twin->lowest), buffer->host);
        }
        free(all);
    }
    if (!ok) {
        return lw_explain(&turn->fault, halide_error_code_copy_to_host_failed, "cannot copy '%s' from '%s'",
                          twin->array.name, lw_gpu.name);
    }
    twin->host_is_stale = false;
    lw_report_command(turn, "copy", twin->array.name, " to the host", ms);
    return true;
}

/* These two bring one side up to date. They give zero, or the code with which they have failed the run. */
static inline int lw_to_device(lw_run* run, lw_array array, lw_use use) {
    lw_turn turn;
    lw_begin_turn(&turn, run);
    lw_twin* twin = lw_twin_on_device(&turn, array);
    if (twin && twin->device_is_stale && lw_upload(&turn, twin)) {
        twin->device_is_stale = use == LW_READS_SO_FAR;
    }
    if (twin && use == LW_WRITES) {
        twin->host_is_stale = true;
    }
    return lw_end_turn(&turn);
}

static inline int lw_to_host(lw_run* run, lw_array array, lw_use use) {
    lw_turn turn;
    lw_begin_turn(&turn, run);
    lw_twin* twin = lw_twin_of(&turn, array);
    if (twin && (!twin->host_is_stale || lw_download(&turn, twin)) && use == LW_WRITES) {
        twin->device_is_stale = true;
    }
    return lw_end_turn(&turn);
}

/* Before the storage is freed. */
static inline void lw_forget_twin(lw_run* run, lw_array array) {
    lw_turn turn;
    lw_begin_turn(&turn, run);
    lw_twin** link = lw_link_to_twin(&turn, array);
    if (*link) {
        lw_drop_twin(link);
    }
    lw_end_turn(&turn);
}
