/* It stands in for ../runtime/system.h, and needs no header of the system. */

#include "facts.h"

enum {
    LW_SYSTEM_ALIGNMENT = 128,
    /* A schedule may put storage on the stack, which some systems keep small. */
    LW_STACK_BYTES = 8 << 20,
    /* How often a thread yields before it sleeps. */
    LW_SPINS = 200,
};

void* calloc(size_t count, size_t bytes);
void free(void* address);
char* getenv(const char* name);
int atoi(const char* text);
_Noreturn void abort(void);

#ifdef _WIN32
#include "windows.h"
#else
#include "posix.h"
#endif

static void lw_system_abort(void) {
    abort();
}

static void lw_system_spell(char* text, size_t room, double value, bool has_exponent) {
    snprintf(text, room, has_exponent ? "%e" : "%f", value);
}

typedef struct lw_monitor {
    lw_os_mutex mutex;
    lw_os_condition changed;
} lw_monitor;

static void lw_monitor_create(lw_monitor* monitor) {
    __builtin_memset(monitor, 0, sizeof *monitor);
}

static void lw_monitor_destroy(lw_monitor* monitor) {
    lw_os_destroy_condition(&monitor->changed);
    lw_os_destroy_mutex(&monitor->mutex);
}

static void lw_monitor_enter(lw_monitor* monitor) {
    lw_os_lock(&monitor->mutex);
}

static void lw_monitor_leave(lw_monitor* monitor) {
    lw_os_unlock(&monitor->mutex);
}

static void lw_monitor_wait(lw_monitor* monitor) {
    lw_os_wait(&monitor->changed, &monitor->mutex);
}

static void lw_monitor_wake_all(lw_monitor* monitor) {
    lw_os_wake_all(&monitor->changed);
}

#include "kept_threads.h"

#include "pool.h"
