/* The device's part in the course of a call. */

static inline void lw_begin_device_call(lw_run *run, void **arguments) {
    (void)arguments;
    lw_turn turn;
    lw_begin_turn(&turn, run);
    run->device = lw_room_for(&turn.fault, 1, sizeof(lw_twin *));
    lw_gpu.running_calls++;
    lw_end_turn(&turn);
}

/* The outputs are on the host by now, unless the run has failed. */
static inline void lw_end_device_call(lw_run *run, void **arguments) {
    (void)arguments;
    lw_turn turn;
    lw_begin_turn(&turn, run);
    lw_gpu.running_calls--;
    lw_gpu.ended_calls++;
    while (run->device && *lw_twins_of(&turn)) {
        lw_drop_twin(lw_twins_of(&turn));
    }
    free(run->device);
    if (lw_gpu.is_open && lw_wait_for_device(&turn)) {
        lw_trim_spares(&turn, LW_MOST_SPARES);
    }
    lw_end_turn(&turn);
}

static inline void lw_release_device(void) {
    lw_turn turn;
    lw_begin_turn(&turn, NULL);
    lw_gpu.must_close = true;
    if (lw_end_turn(&turn) != 0) {
        halide_error(NULL, turn.fault.text);
    }
}

static const lw_device lw_device_hooks = {lw_begin_device_call, lw_end_device_call, lw_set_device_option,
                                          lw_release_device};
