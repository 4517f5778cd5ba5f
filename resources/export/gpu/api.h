/* What the device runtime asks of CUDA, HIP or OpenCL. Each of them gives the types lw_api_memory and lw_api_function,
   and these functions, which give false after they have put the cause in the fault. One thread calls them at a time.

   lw_api_list                    names the devices
   lw_api_open, lw_api_close      take and leave one of them
   lw_api_enter, lw_api_leave     make it this thread's device, and put back the one that the thread had
   lw_api_load, lw_api_unload     make and destroy the queue and the program
   lw_api_find, lw_api_drop       the same for one kernel
   lw_api_allocate, lw_api_free
   lw_api_upload, lw_api_download return when the copy is done
   lw_api_launch                  returns at once, and the device runs its commands in order
   lw_api_wait                    returns when all of them are done

   Those from lw_api_load on stand between lw_api_enter and lw_api_leave. lw_api_close and lw_api_unload also clear up
   after a failure half way. A copy or a launch that is given `ms` waits, and puts the device's time there. */

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LW_MOST_DEVICES = 32, LW_DEVICE_NAME_BYTES = 256 };

typedef struct lw_fault {
    /* One of Halide's, or zero while nothing has gone wrong. */
    int code;
    /* After a failed call the device may be in any state, so it is opened anew. */
    bool is_from_api;
    bool is_out_of_memory;
    /* Whether the text is complete. What goes wrong while clearing up is not told. */
    bool is_explained;
    char text[LW_MESSAGE_BYTES];
} lw_fault;

typedef struct lw_device_list {
    int count;
    int preferred;
    char names[LW_MOST_DEVICES][LW_DEVICE_NAME_BYTES];
} lw_device_list;

typedef struct lw_device_limits {
    int64_t threads;
    int64_t threads_along[3];
    int64_t blocks_along[3];
    /* Of the blocks times the threads along an axis. */
    int64_t grid_threads;
    int64_t shared_bytes;
    int64_t buffer_bytes;
    int64_t argument_bytes;
} lw_device_limits;

typedef struct lw_api_program {
    const char *file;
    const char *text;
    const char *const *options;
    int option_count;
} lw_api_program;

/* A launch, with its arguments laid out as the members of a struct would be. */
typedef struct lw_api_work {
    unsigned blocks[3];
    unsigned threads[3];
    int count;
    unsigned char *packed;
    size_t packed_bytes;
    /* For each argument: where it lies in `packed`, and its size. That of a shared array is the array's, and its value
       is where it starts in `shared_bytes`, in words of 8 bytes. */
    void **values;
    size_t *sizes;
    bool *is_shared;
    size_t shared_bytes;
} lw_api_work;

static inline void lw_clear_fault(lw_fault *fault) {
    fault->code = 0;
    fault->is_from_api = fault->is_out_of_memory = fault->is_explained = false;
    fault->text[0] = '\0';
}

/* Adds to a text as much as fits. */
__attribute__((format(printf, 3, 4))) static inline void lw_extend(char *text, size_t room, const char *format, ...) {
    const size_t length = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + length, room - length, format, values);
    va_end(values);
}

/* Notes a call of the API that has failed, unless something has before. */
static inline bool lw_api_failed(lw_fault *fault, const char *call, const char *error, int number) {
    if (fault->code == 0) {
        fault->code = halide_error_code_gpu_device_error;
        lw_extend(fault->text, sizeof fault->text, "%s failed with %s (%d)", call, error ? error : "an error", number);
    }
    fault->is_from_api = true;
    return false;
}

/* Says what could not be done, before the cause if there is one. It gives false. */
__attribute__((format(printf, 3, 4))) static inline bool lw_explain(lw_fault *fault, int code, const char *format,
                                                                    ...) {
    if (fault->is_explained) {
        return false;
    }
    char text[LW_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (fault->code != 0) {
        lw_extend(text, sizeof text, ": %s", fault->text);
    }
    memcpy(fault->text, text, sizeof text);
    fault->code = code;
    fault->is_explained = true;
    return false;
}

/* Zeroed memory of the host, for the runtime's own notes. */
static inline void *lw_room_for(lw_fault *fault, size_t count, size_t size) {
    void *room = calloc(count > 0 ? count : 1, size);
    if (!room) {
        lw_explain(fault, halide_error_code_out_of_memory, "the host has no room for %zu bytes", count * size);
    }
    return room;
}

/* The options for a compiler that takes them one by one: `first`, and then the user's. The caller frees the list. */
static inline const char **lw_options_after(lw_fault *fault, const char *first, const lw_api_program *program) {
    const char **options = (const char **)lw_room_for(fault, (size_t)program->option_count + 1, sizeof *options);
    for (int i = 0; options && i <= program->option_count; i++) {
        options[i] = i == 0 ? first : program->options[i - 1];
    }
    return options;
}
