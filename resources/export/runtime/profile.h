/* Times for a profiler, if one is set. */

static lw_profiler lw_chosen_profiler;
static void* lw_chosen_profiler_context;
static int32_t lw_profiler_lock;

/* The whole of NAME_set_profiler. Calls that have begun keep the one that they began with. */
LW_API void lw_set_profiler(lw_profiler profiler, void* context) {
    lw_spin_lock(&lw_profiler_lock);
    lw_chosen_profiler = profiler;
    lw_chosen_profiler_context = context;
    lw_spin_unlock(&lw_profiler_lock);
}

LW_API void lw_take_profiler(lw_run* run) {
    lw_spin_lock(&lw_profiler_lock);
    run->profiler = lw_chosen_profiler;
    run->profiler_context = lw_chosen_profiler_context;
    lw_spin_unlock(&lw_profiler_lock);
}

LW_API void lw_report(lw_run* run, const char* what, double ms) {
    if (run->profiler) {
        run->profiler(run->profiler_context, what, ms);
    }
}

/* The time from here on is this stage's or, given null, nobody's. Only the caller's thread calls it. */
LW_API void lw_clock(lw_run* run, const char* stage) {
    if (!run->profiler) {
        return;
    }
    if (run->stage) {
        lw_report(run, run->stage, (double)(lw_system_nanoseconds() - run->stage_start) / 1e6);
    }
    run->stage = stage;
    run->stage_start = lw_system_nanoseconds();
}
