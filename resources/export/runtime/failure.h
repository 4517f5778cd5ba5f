/* A failure is only noted here. The handler hears of it on the caller's thread, once the call has cleaned up, so it may
   throw or jump away. */

/* Zero, or the code of the first failure. */
LW_API int lw_failure(lw_run* run) {
    return __atomic_load_n(&run->code, __ATOMIC_ACQUIRE);
}

/* Only the first failure of a run is kept. It ends every wait, and gives the code. `words` may be null if the pattern
   needs none. */
LW_API int lw_fail(lw_run* run, int code, const char* pattern, const int64_t* words) {
    lw_monitor_enter(&run->monitor);
    if (lw_failure(run) == 0) {
        lw_fill_in(run->message, sizeof run->message, pattern, words);
        __atomic_store_n(&run->code, code, __ATOMIC_RELEASE);
        lw_monitor_wake_all(&run->monitor);
    }
    lw_monitor_leave(&run->monitor);
    return code;
}
