/* The course of a call. */

/* The answer of a bounds query for one dimension, and the part of it that is touched. */
typedef struct lw_proposal {
    int32_t min, extent, stride;
    int32_t touched_min, touched_extent;
} lw_proposal;

/* Null for a scalar, and for a buffer that the pipeline ignores. */
LW_API halide_buffer_t* lw_buffer_at(const lw_run* run, void** arguments, int index) {
    return run->pipeline->needs[index] == LW_UNUSED ? NULL : (halide_buffer_t*)arguments[index];
}

LW_API int lw_check_descriptors(lw_run* run, void** arguments) {
    const struct halide_filter_metadata_t* metadata = run->pipeline->metadata;
    for (int i = 0; i < metadata->num_arguments && lw_failure(run) == 0; i++) {
        if (run->pipeline->needs[i] != LW_UNUSED) {
            lw_check_descriptor(run, &metadata->arguments[i], (const halide_buffer_t*)arguments[i]);
        }
    }
    return lw_failure(run);
}

LW_API int lw_check_arguments(lw_run* run, void** arguments) {
    const struct halide_filter_metadata_t* metadata = run->pipeline->metadata;
    for (int i = 0; i < metadata->num_arguments && lw_failure(run) == 0; i++) {
        const halide_buffer_t* buffer = lw_buffer_at(run, arguments, i);
        if (buffer) {
            lw_check_buffer(run, &metadata->arguments[i], buffer, run->pipeline->needs[i]);
        } else {
            lw_check_scalar(run, &metadata->arguments[i], arguments[i]);
        }
    }
    return lw_failure(run);
}

LW_API bool lw_has_query(const lw_run* run, void** arguments) {
    for (int i = 0; i < run->pipeline->metadata->num_arguments; i++) {
        const halide_buffer_t* buffer = lw_buffer_at(run, arguments, i);
        if (buffer && lw_is_query(buffer)) {
            return true;
        }
    }
    return false;
}

LW_API void lw_check_proposal(lw_run* run, const lw_argument* argument, int dimension, lw_proposal p) {
    const int64_t max = (int64_t)p.min + p.extent - 1;
    const int64_t touched_max = (int64_t)p.touched_min + p.touched_extent - 1;
    if (p.min > p.touched_min || max < touched_max) {
        const int64_t words[] = {lw_address_word(argument->name), dimension, p.min, max, p.touched_min, touched_max};
        lw_fail(run, halide_error_code_constraints_make_required_region_smaller,
                "the constraints on '{s}' let dimension {i} run from {i} to {i}, but it is needed from {i} to {i}",
                words);
    }
}

/* For each buffer that asks: checks its proposals, or else gives them to it. */
LW_API void lw_visit_queries(lw_run* run, void** arguments, bool answers) {
    const struct halide_filter_metadata_t* metadata = run->pipeline->metadata;
    const int32_t* shape = run->shapes;
    for (int i = 0; i < metadata->num_arguments; i++) {
        const lw_argument* argument = &metadata->arguments[i];
        halide_buffer_t* buffer = lw_buffer_at(run, arguments, i);
        const bool asks = buffer && lw_is_query(buffer);
        for (int d = 0; d < argument->dimensions; d++, shape += 5) {
            const lw_proposal proposal = {shape[0], shape[1], shape[2], shape[3], shape[4]};
            const halide_dimension_t dimension = {proposal.min, proposal.extent, proposal.stride, 0};
            if (asks && answers) {
                buffer->dim[d] = dimension;
            } else if (asks) {
                lw_check_proposal(run, argument, d, proposal);
            }
        }
        if (asks && answers) {
            buffer->device_interface = NULL;
            buffer->flags = 0;
            buffer->type = argument->type;
            buffer->dimensions = argument->dimensions;
        }
    }
}

/* It does without halide_malloc, which a caller may not have set up yet. */
LW_API void lw_answer_query(lw_run* run, void** arguments) {
    const lw_pipeline* pipeline = run->pipeline;
    size_t dimensions = 0;
    for (int i = 0; i < pipeline->metadata->num_arguments; i++) {
        dimensions += (size_t)pipeline->metadata->arguments[i].dimensions;
    }
    run->shapes = (int32_t*)lw_system_allocate((dimensions + 1) * sizeof(lw_proposal));
    if (!run->shapes) {
        lw_fail(run, halide_error_code_out_of_memory, "out of memory in a bounds query", NULL);
        return;
    }
    if (pipeline->query(run, arguments) == 0 && !(pipeline->flags & LW_NO_ASSERTS)) {
        lw_visit_queries(run, arguments, false);
    }
    if (lw_failure(run) == 0) {
        lw_visit_queries(run, arguments, true);
    }
    lw_system_free(run->shapes);
}

LW_API bool lw_is_empty(const halide_buffer_t* buffer) {
    for (int d = 0; d < buffer->dimensions; d++) {
        if (buffer->dim[d].extent < 1) {
            return true;
        }
    }
    return false;
}

/* The code takes every extent to be at least one. So there is nothing to do if all outputs are empty, and any other
   empty buffer is refused. */
LW_API bool lw_has_work(lw_run* run, void** arguments) {
    const struct halide_filter_metadata_t* metadata = run->pipeline->metadata;
    const lw_argument* empty = NULL;
    bool has_output = false;
    for (int i = 0; i < metadata->num_arguments; i++) {
        const halide_buffer_t* buffer = lw_buffer_at(run, arguments, i);
        if (buffer && lw_is_empty(buffer)) {
            empty = empty ? empty : &metadata->arguments[i];
        } else if (metadata->arguments[i].kind == halide_argument_kind_output_buffer) {
            has_output = true;
        }
    }
    if (has_output && empty) {
        lw_refuse(run, halide_error_code_access_out_of_bounds, empty,
                  "{s} '{s}' is empty, which it may only be if all outputs are", 0, 0, 0);
    }
    return !empty;
}

LW_API void lw_work(lw_run* run, void** arguments) {
    const lw_device* device = run->pipeline->device;
    lw_take_profiler(run);
    if (device && device->begin) {
        device->begin(run, arguments);
    }
    if (lw_failure(run) == 0) {
        run->pipeline->compute(run, arguments);
    }
    lw_clock(run, NULL);
    if (device && device->end) {
        device->end(run, arguments);
    }
}

LW_API void lw_begin_run(lw_run* run, const lw_pipeline* pipeline, void* user_context) {
    __builtin_memset(run, 0, sizeof *run);
    run->pipeline = pipeline;
    run->user_context = user_context;
    lw_monitor_create(&run->monitor);
}

/* Frees all that is left, reports a failure, and gives its code. */
LW_API int lw_end_run(lw_run* run) {
    lw_dismiss_helpers(run);
    lw_free_all(run);
    lw_monitor_destroy(&run->monitor);
    if (run->code != 0) {
        halide_error(run->user_context, run->message);
    }
    return run->code;
}

/* The whole of NAME_argv. */
LW_API int lw_call(const lw_pipeline* pipeline, void** arguments) {
    const bool has_context = pipeline->metadata->arguments[0].type.code == halide_type_handle;
    const bool checks = !(pipeline->flags & LW_NO_ASSERTS);
    lw_run run;
    lw_begin_run(&run, pipeline, has_context ? *(void**)arguments[0] : NULL);
    if (checks && lw_check_descriptors(&run, arguments) != 0) {
        return lw_end_run(&run);
    }
    if (!(pipeline->flags & LW_NO_BOUNDS_QUERY) && lw_has_query(&run, arguments)) {
        lw_answer_query(&run, arguments);
    } else if ((!checks || lw_check_arguments(&run, arguments) == 0) && lw_has_work(&run, arguments)) {
        lw_work(&run, arguments);
    }
    return lw_end_run(&run);
}

/* Gives -1 unless it is a whole number from zero to `most`. */
LW_API int lw_read_count(const char* text, int most) {
    int64_t count = *text != 0 ? 0 : -1;
    for (; *text != 0 && count >= 0; text++) {
        count = *text >= '0' && *text <= '9' ? count * 10 + (*text - '0') : -1;
        count = count <= most ? count : -1;
    }
    return (int)count;
}

LW_API void lw_apply_option(lw_run* run, const char* name, const char* value) {
    const lw_device* device = run->pipeline->device;
    const int64_t words[] = {lw_address_word(name), lw_address_word(value)};
    if (lw_is_same_text(name, "threads")) {
        const int count = lw_read_count(value, 1024);
        if (count < 0) {
            lw_fail(run, halide_error_code_generic_error, "'{s}' takes a whole number from 0 to 1024, not '{s}'",
                    words);
        } else {
            halide_set_num_threads(count);
        }
    } else if (!device || !device->set_option) {
        lw_fail(run, halide_error_code_generic_error,
                "there is no option '{s}': this pipeline runs on the CPU, and has only 'threads'", words);
    } else if (!device->set_option(run, name, value)) {
        lw_fail(run, halide_error_code_generic_error, "there is no option '{s}'", words);
    }
}

/* The whole of NAME_set_option. */
LW_API int lw_set_option(const lw_pipeline* pipeline, const char* name, const char* value) {
    lw_run run;
    lw_begin_run(&run, pipeline, NULL);
    lw_apply_option(&run, name ? name : "", value ? value : "");
    return lw_end_run(&run);
}

/* The whole of NAME_release. */
LW_API void lw_release_kept(const lw_pipeline* pipeline) {
    lw_forget(pipeline);
    if (pipeline->device && pipeline->device->release) {
        pipeline->device->release();
    }
}
