/* The checks of what the caller passes, as far as the metadata tells. Those of sizes and constraints are the pipeline's
   own. Each gives zero or the code of its failure. */

typedef struct halide_filter_argument_t lw_argument;

/* The pattern begins with two strings, for the argument's kind and name. Up to three more words may follow. */
LW_API int lw_refuse(lw_run* run, int code, const lw_argument* argument, const char* pattern, int64_t first,
                     int64_t second, int64_t third) {
    static const char* const kinds[] = {"parameter", "input", "output"};
    const int64_t words[] = {lw_address_word(kinds[argument->kind]), lw_address_word(argument->name), first, second,
                             third};
    return lw_fail(run, code, pattern, words);
}

LW_API bool lw_is_query(const halide_buffer_t* buffer) {
    return !buffer->host && buffer->device == 0;
}

/* Without these, not even its shape can be read. A buffer that asks for its shape may leave the count at zero. */
LW_API int lw_check_descriptor(lw_run* run, const lw_argument* argument, const halide_buffer_t* buffer) {
    if (!buffer) {
        return lw_refuse(run, halide_error_code_buffer_argument_is_null, argument, "{s} '{s}' is a null pointer", 0, 0,
                         0);
    }
    const bool may_ask = !(run->pipeline->flags & LW_NO_BOUNDS_QUERY) && lw_is_query(buffer);
    const int32_t dimensions = !buffer->dim ? 0 : buffer->dimensions;
    if (dimensions != argument->dimensions && !(may_ask && buffer->dim && dimensions == 0)) {
        return lw_refuse(run, halide_error_code_bad_dimensions, argument,
                         "{s} '{s}' has {i} dimensions, but must have {i}", dimensions, argument->dimensions, 0);
    }
    return 0;
}

LW_API const char* lw_spell_type(char* text, size_t room, struct halide_type_t type) {
    static const char* const kinds[] = {"int", "uint", "float", "handle", "bfloat", "an unknown type of width "};
    const int64_t words[] = {lw_address_word(kinds[type.code < 5 ? type.code : 5]), type.bits, type.lanes};
    const bool is_bool = type.code == halide_type_uint && type.bits == 1;
    lw_fill_in(text, room, type.lanes != 1 ? "{s}{i}x{i}" : is_bool ? "bool" : "{s}{i}", words);
    return text;
}

LW_API int lw_check_type(lw_run* run, const lw_argument* argument, const halide_buffer_t* buffer) {
    const struct halide_type_t has = buffer->type;
    const struct halide_type_t must = argument->type;
    if (has.code == must.code && has.bits == must.bits && has.lanes == must.lanes) {
        return 0;
    }
    char given[48];
    char wanted[48];
    return lw_refuse(run, halide_error_code_bad_type, argument, "{s} '{s}' holds {s}, but must hold {s}",
                     lw_address_word(lw_spell_type(given, sizeof given, has)),
                     lw_address_word(lw_spell_type(wanted, sizeof wanted, must)), 0);
}

/* Coordinates and the offsets of elements must fit in 32 bits. */
LW_API int lw_check_shape(lw_run* run, const lw_argument* argument, const halide_buffer_t* buffer) {
    int64_t elements = 1;
    int64_t reach = 0;
    for (int d = 0; d < buffer->dimensions; d++) {
        const int64_t min = buffer->dim[d].min;
        const int64_t extent = buffer->dim[d].extent;
        const int64_t stride = buffer->dim[d].stride;
        const int64_t step = stride < 0 ? -stride : stride;
        if (extent < 0) {
            return lw_refuse(run, halide_error_code_buffer_extents_negative, argument,
                             "{s} '{s}' has a negative extent in dimension {i}: {i}", d, extent, 0);
        }
        elements *= extent;
        reach += extent > 0 ? (extent - 1) * step : 0;
        if (extent * step <= INT32_MAX && (elements > INT32_MAX || min + extent > INT32_MAX)) {
            return lw_refuse(run, halide_error_code_buffer_extents_too_large, argument,
                             "{s} '{s}' is too large: in dimension {i}, its {s} pass 2^31 - 1", d,
                             lw_address_word(elements > INT32_MAX ? "elements" : "coordinates"), 0);
        }
        if (extent * step > INT32_MAX || reach > INT32_MAX) {
            return lw_refuse(
                run, halide_error_code_buffer_allocation_too_large, argument,
                "{s} '{s}' is too large: in dimension {i}, {i} strides of {i} reach past 2^31 - 1 elements", d, extent,
                stride);
        }
    }
    return 0;
}

LW_API int lw_check_memory(lw_run* run, const lw_argument* argument, const halide_buffer_t* buffer, int32_t alignment) {
    if ((buffer->flags & halide_buffer_flag_device_dirty) != 0) {
        return lw_refuse(run, halide_error_code_device_dirty_with_no_device_support, argument,
                         "{s} '{s}' was last written on a device: copy it to the host first", 0, 0, 0);
    }
    if (!buffer->host) {
        return lw_refuse(run, halide_error_code_host_is_null, argument, "{s} '{s}' has no memory on the host", 0, 0, 0);
    }
    if ((uintptr_t)buffer->host % (uint32_t)alignment != 0) {
        return lw_refuse(run, halide_error_code_unaligned_host_ptr, argument, "{s} '{s}' must be aligned to {i} bytes",
                         alignment, 0, 0);
    }
    return 0;
}

LW_API int lw_check_buffer(lw_run* run, const lw_argument* argument, const halide_buffer_t* buffer, int32_t need) {
    int code = lw_check_type(run, argument, buffer);
    code = code != 0 ? code : lw_check_shape(run, argument, buffer);
    return code != 0 || need == LW_SHAPE_ONLY ? code : lw_check_memory(run, argument, buffer, need);
}

LW_API int64_t lw_word_at(const void* address, struct halide_type_t type) {
    struct halide_scalar_value_t value;
    value.u.u64 = 0;
    __builtin_memcpy(&value, address, (size_t)(type.bits + 7) / 8);
    if (type.code == halide_type_float) {
        return lw_word_of(type.bits == 32 ? (double)value.u.f32 : value.u.f64);
    }
    const bool is_signed = type.code == halide_type_int;
    switch (type.bits) {
    case 64:
        return value.u.i64;
    case 32:
        return is_signed ? (int64_t)value.u.i32 : (int64_t)value.u.u32;
    case 16:
        return is_signed ? (int64_t)value.u.i16 : (int64_t)value.u.u16;
    default:
        return is_signed ? (int64_t)value.u.i8 : (int64_t)value.u.u8;
    }
}

/* Not so for NaN. */
LW_API bool lw_is_in_order(struct halide_type_t type, int64_t low, int64_t high) {
    if (type.code == halide_type_float) {
        return lw_double_of(low) <= lw_double_of(high);
    }
    return type.code == halide_type_int ? low <= high : (uint64_t)low <= (uint64_t)high;
}

LW_API int lw_check_limit(lw_run* run, const lw_argument* argument, const void* address, bool is_max) {
    const struct halide_scalar_value_t* stated = is_max ? argument->scalar_max : argument->scalar_min;
    if (!stated) {
        return 0;
    }
    const struct halide_type_t type = argument->type;
    const int64_t value = lw_word_at(address, type);
    const int64_t limit = lw_word_at(stated, type);
    if (is_max ? lw_is_in_order(type, value, limit) : lw_is_in_order(type, limit, value)) {
        return 0;
    }
    const char* pattern = type.code == halide_type_int    ? "{s} '{s}' is {i}, but must be at {s} {i}"
                          : type.code == halide_type_uint ? "{s} '{s}' is {u}, but must be at {s} {u}"
                          : type.bits == 32               ? "{s} '{s}' is {f}, but must be at {s} {f}"
                                                          : "{s} '{s}' is {d}, but must be at {s} {d}";
    return lw_refuse(run, is_max ? halide_error_code_param_too_large : halide_error_code_param_too_small, argument,
                     pattern, value, lw_address_word(is_max ? "most" : "least"), limit);
}

LW_API int lw_check_scalar(lw_run* run, const lw_argument* argument, const void* address) {
    const int code = lw_check_limit(run, argument, address, false);
    return code != 0 ? code : lw_check_limit(run, argument, address, true);
}
