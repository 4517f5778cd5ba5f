/* The functions that a program may replace. The target's feature `no_runtime` leaves them to the program. */

#ifndef LW_NO_RUNTIME
LW_SHARED void halide_default_print(void* user_context, const char* text) {
    (void)user_context;
    lw_system_print(text);
}

LW_SHARED void halide_default_error(void* user_context, const char* message) {
    char line[LW_MESSAGE_BYTES + 16];
    const int64_t words[] = {lw_address_word(message)};
    lw_fill_in(line, sizeof line, "Error: {s}\n", words);
    halide_print(user_context, line);
    lw_system_abort();
}

LW_SHARED void* halide_default_malloc(void* user_context, size_t bytes) {
    (void)user_context;
    return lw_system_allocate(bytes);
}

LW_SHARED void halide_default_free(void* user_context, void* address) {
    (void)user_context;
    lw_system_free(address);
}

static halide_print_t lw_print_handler = halide_default_print;
static halide_error_handler_t lw_error_handler = halide_default_error;
static halide_malloc_t lw_malloc_handler = halide_default_malloc;
static halide_free_t lw_free_handler = halide_default_free;

LW_SHARED halide_print_t halide_set_custom_print(halide_print_t handler) {
    const halide_print_t former = lw_print_handler;
    lw_print_handler = handler ? handler : halide_default_print;
    return former;
}

LW_SHARED halide_error_handler_t halide_set_error_handler(halide_error_handler_t handler) {
    const halide_error_handler_t former = lw_error_handler;
    lw_error_handler = handler ? handler : halide_default_error;
    return former;
}

LW_SHARED halide_malloc_t halide_set_custom_malloc(halide_malloc_t handler) {
    const halide_malloc_t former = lw_malloc_handler;
    lw_malloc_handler = handler ? handler : halide_default_malloc;
    return former;
}

LW_SHARED halide_free_t halide_set_custom_free(halide_free_t handler) {
    const halide_free_t former = lw_free_handler;
    lw_free_handler = handler ? handler : halide_default_free;
    return former;
}

LW_SHARED void halide_print(void* user_context, const char* text) {
    lw_print_handler(user_context, text);
}

LW_SHARED void halide_error(void* user_context, const char* message) {
    lw_error_handler(user_context, message);
}

LW_SHARED void* halide_malloc(void* user_context, size_t bytes) {
    return lw_malloc_handler(user_context, bytes);
}

LW_SHARED void halide_free(void* user_context, void* address) {
    lw_free_handler(user_context, address);
}

LW_SHARED int halide_reuse_device_allocations(void* user_context, bool reuses) {
    (void)user_context;
    (void)reuses;
    return 0;
}
#endif
