/* Memory, threads, time and text on Windows, without its headers. */

#define LW_WINDOWS(result) __declspec(dllimport) result __stdcall

/* An SRWLOCK and a CONDITION_VARIABLE. Both begin as zeros, and need no end. */
typedef void* lw_os_mutex;
typedef void* lw_os_condition;
typedef void* lw_os_thread;
#define LW_OS_THREAD_FUNCTION(name) uint32_t __stdcall name(void* argument)
typedef LW_OS_THREAD_FUNCTION(lw_thread_function);

LW_WINDOWS(void) AcquireSRWLockExclusive(lw_os_mutex* mutex);
LW_WINDOWS(void) ReleaseSRWLockExclusive(lw_os_mutex* mutex);
LW_WINDOWS(int) SleepConditionVariableSRW(lw_os_condition* condition, lw_os_mutex* mutex, uint32_t ms, uint32_t flags);
LW_WINDOWS(void) WakeConditionVariable(lw_os_condition* condition);
LW_WINDOWS(void) WakeAllConditionVariable(lw_os_condition* condition);
LW_WINDOWS(void*)
CreateThread(void* security, size_t stack_bytes, lw_thread_function* work, void* argument, uint32_t flags,
             uint32_t* id);
LW_WINDOWS(uint32_t) WaitForSingleObject(void* handle, uint32_t ms);
LW_WINDOWS(int) CloseHandle(void* handle);
LW_WINDOWS(int) SwitchToThread(void);
LW_WINDOWS(uint32_t) GetActiveProcessorCount(uint16_t group);
LW_WINDOWS(int) QueryPerformanceCounter(int64_t* ticks);
LW_WINDOWS(int) QueryPerformanceFrequency(int64_t* ticks_per_second);

void* _aligned_malloc(size_t bytes, size_t alignment);
void _aligned_free(void* address);
int fputs(const char* text, void* file);
int fflush(void* file);
/* The C library has `stdout` and `snprintf` only in its headers, in terms of these. */
void* __acrt_iob_func(unsigned number);
int __stdio_common_vsprintf(uint64_t options, char* text, size_t room, const char* format, void* locale,
                            __builtin_va_list values);

static const uint32_t lw_forever = 0xFFFFFFFF;

static int snprintf(char* text, size_t room, const char* format, ...) {
    const uint64_t as_in_the_standard = 2;
    __builtin_va_list values;
    __builtin_va_start(values, format);
    const int length = __stdio_common_vsprintf(as_in_the_standard, text, room, format, NULL, values);
    __builtin_va_end(values);
    return length;
}

static void lw_system_yield(void) {
    SwitchToThread();
}

static void lw_os_lock(lw_os_mutex* mutex) {
    AcquireSRWLockExclusive(mutex);
}

static void lw_os_unlock(lw_os_mutex* mutex) {
    ReleaseSRWLockExclusive(mutex);
}

static void lw_os_destroy_mutex(lw_os_mutex* mutex) {
    (void)mutex;
}

static void lw_os_wait(lw_os_condition* condition, lw_os_mutex* mutex) {
    SleepConditionVariableSRW(condition, mutex, lw_forever, 0);
}

static void lw_os_wake_one(lw_os_condition* condition) {
    WakeConditionVariable(condition);
}

static void lw_os_wake_all(lw_os_condition* condition) {
    WakeAllConditionVariable(condition);
}

static void lw_os_destroy_condition(lw_os_condition* condition) {
    (void)condition;
}

static bool lw_os_start(lw_os_thread* thread, lw_thread_function* work, void* argument) {
    const uint32_t only_reserves_stack = 0x10000;
    *thread = CreateThread(NULL, LW_STACK_BYTES, work, argument, only_reserves_stack, NULL);
    return *thread != NULL;
}

static void lw_os_join(lw_os_thread thread) {
    WaitForSingleObject(thread, lw_forever);
    CloseHandle(thread);
}

static int lw_os_processors(void) {
    const uint16_t all_groups = 0xFFFF;
    return (int)GetActiveProcessorCount(all_groups);
}

static int64_t lw_system_nanoseconds(void) {
    int64_t ticks = 0;
    int64_t ticks_per_second = 1;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (int64_t)((double)ticks * 1e9 / (double)ticks_per_second);
}

static void* lw_system_allocate(size_t bytes) {
    return _aligned_malloc(bytes > 0 ? bytes : 1, LW_SYSTEM_ALIGNMENT);
}

static void lw_system_free(void* address) {
    _aligned_free(address);
}

static void lw_system_print(const char* text) {
    fputs(text, __acrt_iob_func(1));
    fflush(__acrt_iob_func(1));
}
