/* What a kernel with checks or prints tells the host. The host waits for such a kernel. */

static inline int64_t lw_word_from_kernel(char type, const uint32_t *halves) {
    float single;
    memcpy(&single, halves, sizeof single);
    switch (type) {
    case 'i':
        return (int32_t)halves[0];
    case 'u':
        return halves[0];
    case 'f':
        return lw_word_of(single);
    default:
        return (int64_t)((uint64_t)halves[1] << 32 | halves[0]);
    }
}

static inline void lw_pass_on(lw_turn *turn, const lw_status_message *message, const uint32_t *values) {
    const size_t count = strlen(message->types);
    int64_t *words = (int64_t *)lw_room_for(&turn->fault, count, sizeof *words);
    if (!words) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = lw_word_from_kernel(message->types[i], values + 2 * i);
    }
    if (message->code != 0) {
        lw_fail(turn->run, message->code, message->pattern, words);
    } else {
        lw_print(turn->run, message->pattern, words);
    }
    free(words);
}

/* A kernel that was edited may have left anything there. */
static inline void lw_read_status(lw_turn *turn, const lw_kernel *kernel, const uint32_t *status) {
    const lw_status_layout *reports = kernel->reports;
    bool is_sound = status[0] <= (uint32_t)reports->checks;
    if (reports->prints > 0) {
        const int64_t wanted = status[reports->print_word];
        const int64_t room = (reports->words - reports->print_word - 1) / reports->words_per_print;
        for (int64_t i = 0; is_sound && i < wanted && i < room; i++) {
            const uint32_t *line = status + reports->print_word + 1 + i * reports->words_per_print;
            is_sound = line[0] < (uint32_t)reports->prints;
            if (is_sound) {
                lw_pass_on(turn, &reports->messages[(uint32_t)reports->checks + line[0]], line + 1);
            }
        }
        if (is_sound && wanted > room) {
            const int64_t words[] = {wanted - room, room};
            lw_print(turn->run, "({i} more lines were printed on the device, which keeps {i})", words);
        }
    }
    if (!is_sound) {
        lw_explain(&turn->fault, halide_error_code_device_run_failed, "the kernel of '%s' has spoilt its status block",
                   kernel->stage);
    } else if (status[0] != 0) {
        lw_pass_on(turn, &reports->messages[status[0] - 1], status + 2);
    }
}
