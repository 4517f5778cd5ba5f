/* ---- Calling the pipeline, and timing it ---- */

/* It meets any `set_host_alignment` up to a page. */
enum { lw_buffer_alignment = 4096 };

typedef struct lw_times {
    int runs;
    double median_ms, best_ms;
} lw_times;

static bool lw_allocate_buffer(lw_argument* argument) {
    const int64_t bytes = (int64_t)lw_bytes_of(argument->type);
    int64_t before = 0;
    int64_t span = 1;
    for (int d = 0; d < argument->shape.dimensions && span <= INT32_MAX; d++) {
        const int64_t reach = (argument->shape.axes[d].extent - 1) * argument->shape.axes[d].stride;
        before += reach < 0 ? -reach : 0;
        span += llabs(reach);
    }
    if (span > INT32_MAX / bytes) {
        return lw_refuse("'%s' is too large: with its strides, %s is more than the 2 GiB that a buffer can hold",
                         argument->declared->name, lw_spell_size(&argument->shape).text);
    }
    argument->memory_bytes = (size_t)(span * bytes) + lw_buffer_alignment;
    argument->memory = (char*)calloc(argument->memory_bytes, 1);
    if (argument->memory == NULL) {
        return lw_refuse("there is no memory for '%s' at %s", argument->declared->name,
                         lw_spell_size(&argument->shape).text);
    }
    argument->held = argument->shape;
    argument->buffer.device = 0;
    argument->buffer.host = (uint8_t*)lw_aligned(argument->memory + before * bytes, lw_buffer_alignment);
    argument->buffer.flags = halide_buffer_flag_host_dirty;
    return true;
}

static bool lw_fill_input(lw_argument* input) {
    lw_array made = lw_empty_array_for(input);
    if (lw_is_generated(input)) {
        made.shape = input->shape;
        if (!lw_make_array(&made)) {
            return false;
        }
        lw_fill_noise(&made, input->facts->noise_seed, input->noise);
    }
    lw_exchange(lw_is_generated(input) ? &made : &input->data, (char*)input->buffer.host, &input->shape, false);
    free(made.elements);
    return true;
}

/* A buffer keeps its memory, on the device too, for as long as its shape and its data stay. */
static bool lw_prepare_buffer(lw_argument* argument) {
    const size_t axes_bytes = (size_t)argument->shape.dimensions * sizeof(lw_axis);
    const bool is_kept = argument->memory != NULL && memcmp(argument->held.axes, argument->shape.axes, axes_bytes) == 0;
    if (!is_kept) {
        lw_free_memory(argument);
        lw_free_spare_blocks();
    }
    lw_describe(argument, &argument->buffer);
    if (!is_kept && !(lw_allocate_buffer(argument) && (lw_is_output(argument) || lw_fill_input(argument)))) {
        lw_free_memory(argument);
        return false;
    }
    return true;
}

static bool lw_prepare(void) {
    for (const lw_argument* scalar = lw_arguments; scalar < lw_arguments_end; scalar++) {
        if (lw_is_scalar(scalar) && !scalar->is_bound && !scalar->facts->is_stated) {
            lw_remark("warning", "'%s' has no value, estimate or default, so it is %s", scalar->declared->name,
                      strcmp(scalar->facts->usual, "0") == 0 ? "zero" : scalar->facts->usual);
        }
    }
    bool is_ready = lw_choose_sizes();
    for (lw_argument* argument = lw_arguments; is_ready && argument < lw_arguments_end; argument++) {
        is_ready = !lw_is_buffer(argument) || lw_prepare_buffer(argument);
    }
    return is_ready;
}

static double lw_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* A run ends when the device has finished. The outputs may stay there. */
static bool lw_run_once(double* ms) {
    void* arguments[lw_argument_count];
    for (int index = 0; index < lw_argument_count; index++) {
        lw_argument* argument = &lw_arguments[index];
        arguments[index] = lw_is_buffer(argument) ? (void*)&argument->buffer : (void*)&argument->scalar;
    }
    const double start = lw_now_ms();
    int code = lw_pipeline_entries.call(arguments);
    for (lw_argument* output = lw_arguments; code == 0 && output < lw_arguments_end; output++) {
        if (lw_is_output(output) && output->buffer.device_interface != NULL) {
            code = lw_device_of(output).device_sync(NULL, &output->buffer);
        }
    }
    *ms = lw_now_ms() - start;
    return lw_succeeded(code);
}

static bool lw_refuse_sizes(void) {
    const char* separator = " (";
    for (const lw_argument* buffer = lw_arguments; buffer < lw_arguments_end; buffer++) {
        if (buffer->shape.dimensions > 0 && (lw_is_input(buffer) || lw_leads(buffer))) {
            lw_refuse("%s%s'%s' is %s", lw_cause, separator, buffer->declared->name,
                      lw_spell_size(&buffer->shape).text);
            separator = "; ";
        }
    }
    return lw_refuse("%s%s", lw_cause, separator[0] == ';' ? ")" : "");
}

/* The outputs start as zeros, which stay wherever the pipeline leaves a value undefined. */
static bool lw_compute(double* ms) {
    if (!lw_prepare()) {
        return false;
    }
    for (lw_argument* output = lw_arguments; output < lw_arguments_end; output++) {
        if (lw_is_output(output)) {
            memset(output->memory, 0, output->memory_bytes);
            output->buffer.flags = halide_buffer_flag_host_dirty;
        }
    }
    if (lw_run_once(ms)) {
        return true;
    }
    return !lw_sizes_can_run && lw_refuse_sizes();
}

/* Makes an array of what the last run left. */
static bool lw_fetch(lw_argument* buffer, lw_array* array) {
    *array = lw_empty_array_for(buffer);
    array->shape = buffer->held;
    if ((buffer->buffer.flags & halide_buffer_flag_device_dirty) != 0 &&
        !lw_succeeded(lw_device_of(buffer).copy_to_host(NULL, &buffer->buffer))) {
        return false;
    }
    if (!lw_make_array(array)) {
        return false;
    }
    lw_exchange(array, (char*)buffer->buffer.host, &buffer->held, true);
    return true;
}

static int lw_compare_times(const void* a, const void* b) {
    return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

/* After lw_compute, which has warmed all up. What the runs print is dropped. */
static bool lw_time(int runs, lw_times* times) {
    double* all = (double*)malloc((size_t)runs * sizeof(double));
    if (all == NULL) {
        return lw_refuse("there is no memory for the times of %d runs", runs);
    }
    bool is_timed = true;
    lw_drops_prints = true;
    for (int run = 0; is_timed && run < runs; run++) {
        is_timed = lw_run_once(&all[run]);
    }
    lw_drops_prints = false;
    if (is_timed) {
        qsort(all, (size_t)runs, sizeof(double), lw_compare_times);
        times->runs = runs;
        times->median_ms = (all[(runs - 1) / 2] + all[runs / 2]) / 2;
        times->best_ms = all[0];
    }
    free(all);
    return is_timed;
}

/* Leaves the sums over these runs in lw_shares. They are apart from the timed ones, since profiling takes time. */
static bool lw_profile(int runs) {
    bool is_incomplete = false;
    lw_times unused;
    lw_forget_shares();
    lw_pipeline_entries.set_profiler(lw_note_time, &is_incomplete);
    const bool is_profiled = lw_time(runs, &unused);
    lw_pipeline_entries.set_profiler(NULL, NULL);
    return is_profiled && (!is_incomplete || lw_refuse("there is no memory for the profile"));
}

static void lw_print_times(const lw_times* times) {
    fprintf(lw_out, "time run_ms %.6f best_ms %.6f runs %d\n", times->median_ms, times->best_ms, times->runs);
}

static void lw_print_shares(int runs) {
    for (size_t index = 0; index < lw_share_count; index++) {
        fprintf(lw_out, "part ms %.6f count %g ", lw_shares[index].ms / runs, (double)lw_shares[index].count / runs);
        lw_put_plainly(lw_shares[index].what);
        fputc('\n', lw_out);
    }
}

static bool lw_start(void) {
    lw_set_hooks();
    return lw_take_standard_output() && lw_open_arguments();
}

/* Gives the exit status. */
static int lw_finish(int status) {
    if (lw_out != NULL && fclose(lw_out) != 0 && status == lw_done) {
        lw_refuse("cannot write to standard output: %s", strerror(errno));
        status = lw_failed;
    }
    if (status != lw_done) {
        fprintf(stderr, "%s: error: %s\n", lw_pipeline_entries.name, lw_cause);
    }
    lw_close_arguments();
    lw_pipeline_entries.release();
    lw_free_spare_blocks();
    lw_forget_shares();
    return status;
}
