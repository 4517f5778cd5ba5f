/* OpenCL 1.2. The devices of all platforms are numbered through. */

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

typedef cl_mem lw_api_memory;
typedef cl_kernel lw_api_function;

static const char lw_api_name[] = "OpenCL";

/* What the loader gives if no driver is installed. */
enum { LW_CL_NO_PLATFORM = -1001 };

/* As lw_api_list has last found them. */
static cl_platform_id lw_cl_platforms[LW_MOST_DEVICES];
static cl_device_id lw_cl_devices[LW_MOST_DEVICES];

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
} lw_cl;

/* OpenCL has no function for this. These are all the errors that the calls below may give. */
static inline const char *lw_cl_error_name(cl_int error) {
#define LW_NAMED(name) {name, #name}
    static const struct {
        cl_int error;
        const char *name;
    } known[] = {
        LW_NAMED(CL_DEVICE_NOT_FOUND), LW_NAMED(CL_DEVICE_NOT_AVAILABLE), LW_NAMED(CL_COMPILER_NOT_AVAILABLE),
        LW_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), LW_NAMED(CL_OUT_OF_RESOURCES), LW_NAMED(CL_OUT_OF_HOST_MEMORY),
        LW_NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), LW_NAMED(CL_BUILD_PROGRAM_FAILURE),
        LW_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), LW_NAMED(CL_INVALID_VALUE),
        LW_NAMED(CL_INVALID_DEVICE_TYPE), LW_NAMED(CL_INVALID_PLATFORM), LW_NAMED(CL_INVALID_DEVICE),
        LW_NAMED(CL_INVALID_CONTEXT), LW_NAMED(CL_INVALID_QUEUE_PROPERTIES), LW_NAMED(CL_INVALID_COMMAND_QUEUE),
        LW_NAMED(CL_INVALID_MEM_OBJECT), LW_NAMED(CL_INVALID_BINARY), LW_NAMED(CL_INVALID_BUILD_OPTIONS),
        LW_NAMED(CL_INVALID_PROGRAM), LW_NAMED(CL_INVALID_PROGRAM_EXECUTABLE), LW_NAMED(CL_INVALID_KERNEL_NAME),
        LW_NAMED(CL_INVALID_KERNEL_DEFINITION), LW_NAMED(CL_INVALID_KERNEL), LW_NAMED(CL_INVALID_ARG_INDEX),
        LW_NAMED(CL_INVALID_ARG_VALUE), LW_NAMED(CL_INVALID_ARG_SIZE), LW_NAMED(CL_INVALID_KERNEL_ARGS),
        LW_NAMED(CL_INVALID_WORK_DIMENSION), LW_NAMED(CL_INVALID_WORK_GROUP_SIZE), LW_NAMED(CL_INVALID_WORK_ITEM_SIZE),
        LW_NAMED(CL_INVALID_EVENT), LW_NAMED(CL_INVALID_OPERATION), LW_NAMED(CL_INVALID_BUFFER_SIZE),
        LW_NAMED(CL_INVALID_GLOBAL_WORK_SIZE), LW_NAMED(CL_INVALID_PROPERTY),
    };
#undef LW_NAMED
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].error == error) {
            return known[i].name;
        }
    }
    return NULL;
}

static inline bool lw_cl_checked(lw_fault *fault, const char *call, cl_int error) {
    if (error == CL_SUCCESS) {
        return true;
    }
    fault->is_out_of_memory =
        error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY;
    return lw_api_failed(fault, call, lw_cl_error_name(error), error);
}

#define LW_CL(call, ...) lw_cl_checked(fault, #call, call(__VA_ARGS__))
/* For the calls that give a new object, and put their error in a variable. */
#define LW_CL_MAKE(object, call, ...) ((object) = call(__VA_ARGS__, &error), lw_cl_checked(fault, #call, error))
#define LW_CL_ASK(device, what, answer) LW_CL(clGetDeviceInfo, device, what, sizeof(answer), &(answer), NULL)

static inline bool lw_cl_add_devices(lw_fault *fault, cl_platform_id platform, lw_device_list *list, bool *has_gpu) {
    cl_uint count = 0;
    const cl_int found = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, (cl_uint)(LW_MOST_DEVICES - list->count),
                                        lw_cl_devices + list->count, &count);
    if (found != CL_SUCCESS) {
        return found == CL_DEVICE_NOT_FOUND || lw_cl_checked(fault, "clGetDeviceIDs", found);
    }
    for (; count > 0 && list->count < LW_MOST_DEVICES; count--, list->count++) {
        cl_device_type type = 0;
        if (!LW_CL_ASK(lw_cl_devices[list->count], CL_DEVICE_NAME, list->names[list->count]) ||
            !LW_CL_ASK(lw_cl_devices[list->count], CL_DEVICE_TYPE, type)) {
            return false;
        }
        lw_cl_platforms[list->count] = platform;
        if (!*has_gpu && (type & CL_DEVICE_TYPE_GPU) != 0) {
            *has_gpu = true;
            list->preferred = list->count;
        }
    }
    return true;
}

static inline bool lw_api_list(lw_fault *fault, lw_device_list *list) {
    cl_platform_id platforms[LW_MOST_DEVICES];
    cl_uint count = 0;
    const cl_int found = clGetPlatformIDs(LW_MOST_DEVICES, platforms, &count);
    if (found != CL_SUCCESS) {
        return found == LW_CL_NO_PLATFORM || lw_cl_checked(fault, "clGetPlatformIDs", found);
    }
    bool ok = true, has_gpu = false;
    for (cl_uint i = 0; ok && i < count && i < LW_MOST_DEVICES && list->count < LW_MOST_DEVICES; i++) {
        ok = lw_cl_add_devices(fault, platforms[i], list, &has_gpu);
    }
    return ok;
}

static inline bool lw_api_open(lw_fault *fault, int number, lw_device_limits *limits) {
    const cl_context_properties platform[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)lw_cl_platforms[number], 0};
    size_t threads = 0, along[16] = {0}, argument_bytes = 0;
    cl_ulong shared_bytes = 0, buffer_bytes = 0;
    cl_uint address_bits = 0;
    cl_int error = CL_SUCCESS;
    lw_cl.device = lw_cl_devices[number];
    const bool ok = LW_CL_ASK(lw_cl.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, threads) &&
                    LW_CL_ASK(lw_cl.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, along) &&
                    LW_CL_ASK(lw_cl.device, CL_DEVICE_LOCAL_MEM_SIZE, shared_bytes) &&
                    LW_CL_ASK(lw_cl.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, buffer_bytes) &&
                    LW_CL_ASK(lw_cl.device, CL_DEVICE_MAX_PARAMETER_SIZE, argument_bytes) &&
                    LW_CL_ASK(lw_cl.device, CL_DEVICE_ADDRESS_BITS, address_bits) &&
                    LW_CL_MAKE(lw_cl.context, clCreateContext, platform, 1, &lw_cl.device, NULL, NULL);
    limits->threads = (int64_t)threads;
    for (int axis = 0; axis < 3; axis++) {
        limits->threads_along[axis] = (int64_t)along[axis];
        limits->blocks_along[axis] = INT32_MAX;
    }
    limits->grid_threads = address_bits < 64 || sizeof(size_t) < 8 ? (int64_t)UINT32_MAX : INT64_MAX;
    limits->shared_bytes = (int64_t)shared_bytes;
    limits->buffer_bytes = (int64_t)buffer_bytes;
    limits->argument_bytes = (int64_t)argument_bytes;
    return ok;
}

static inline bool lw_api_close(lw_fault *fault) {
    const bool ok = !lw_cl.context || LW_CL(clReleaseContext, lw_cl.context);
    memset(&lw_cl, 0, sizeof lw_cl);
    return ok;
}

/* No thread has a current device. */
static inline bool lw_api_enter(lw_fault *fault) {
    (void)fault;
    return true;
}

static inline bool lw_api_leave(lw_fault *fault) {
    (void)fault;
    return true;
}

static inline void lw_cl_add_log(lw_fault *fault) {
    size_t size = 0;
    if (!LW_CL(clGetProgramBuildInfo, lw_cl.program, lw_cl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) {
        return;
    }
    char *log = (char *)lw_room_for(fault, size + 1, 1);
    if (log && LW_CL(clGetProgramBuildInfo, lw_cl.program, lw_cl.device, CL_PROGRAM_BUILD_LOG, size, log, NULL)) {
        lw_extend(fault->text, sizeof fault->text, "\n%s", log);
    }
    free(log);
}

/* Division and square roots round as on the host, if the device can do that. */
static inline bool lw_cl_build(lw_fault *fault, const lw_api_program *program) {
    cl_device_fp_config floats = 0;
    size_t room = 128;
    for (int i = 0; i < program->option_count; i++) {
        room += strlen(program->options[i]) + 1;
    }
    char *options =
        LW_CL_ASK(lw_cl.device, CL_DEVICE_SINGLE_FP_CONFIG, floats) ? (char *)lw_room_for(fault, room, 1) : NULL;
    if (!options) {
        return false;
    }
    if ((floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
        lw_extend(options, room, "-cl-fp32-correctly-rounded-divide-sqrt");
    }
    for (int i = 0; i < program->option_count; i++) {
        lw_extend(options, room, " %s", program->options[i]);
    }
    const bool ok = LW_CL(clBuildProgram, lw_cl.program, 1, &lw_cl.device, options, NULL, NULL);
    free(options);
    if (!ok) {
        lw_cl_add_log(fault);
    }
    return ok;
}

static inline bool lw_api_load(lw_fault *fault, const lw_api_program *program) {
    const char *text = program->text;
    cl_int error = CL_SUCCESS;
    return LW_CL_MAKE(lw_cl.queue, clCreateCommandQueue, lw_cl.context, lw_cl.device, CL_QUEUE_PROFILING_ENABLE) &&
           LW_CL_MAKE(lw_cl.program, clCreateProgramWithSource, lw_cl.context, 1, &text, NULL) &&
           lw_cl_build(fault, program);
}

static inline bool lw_api_unload(lw_fault *fault) {
    const bool ok = !lw_cl.program || LW_CL(clReleaseProgram, lw_cl.program);
    return (!lw_cl.queue || LW_CL(clReleaseCommandQueue, lw_cl.queue)) && ok;
}

static inline bool lw_api_find(lw_fault *fault, const char *name, lw_api_function *function, int64_t *most_threads) {
    size_t threads = 0;
    cl_int error = CL_SUCCESS;
    const bool ok = LW_CL_MAKE(*function, clCreateKernel, lw_cl.program, name) &&
                    LW_CL(clGetKernelWorkGroupInfo, *function, lw_cl.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof threads,
                          &threads, NULL);
    *most_threads = (int64_t)threads;
    return ok;
}

static inline bool lw_api_drop(lw_fault *fault, lw_api_function function) {
    return LW_CL(clReleaseKernel, function);
}

static inline bool lw_api_allocate(lw_fault *fault, size_t bytes, lw_api_memory *memory) {
    cl_int error = CL_SUCCESS;
    return LW_CL_MAKE(*memory, clCreateBuffer, lw_cl.context, CL_MEM_READ_WRITE, bytes, NULL);
}

static inline bool lw_api_free(lw_fault *fault, lw_api_memory memory) {
    return LW_CL(clReleaseMemObject, memory);
}

static inline bool lw_api_wait(lw_fault *fault) {
    return LW_CL(clFinish, lw_cl.queue);
}

/* Takes the event, which there is only if the command is timed. */
static inline bool lw_cl_time(lw_fault *fault, cl_event event, double *ms) {
    if (!ms) {
        return true;
    }
    cl_ulong start = 0, end = 0;
    const bool ok = LW_CL(clWaitForEvents, 1, &event) &&
                    LW_CL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) &&
                    LW_CL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *ms = (double)(end - start) / 1e6;
    return LW_CL(clReleaseEvent, event) && ok;
}

static inline bool lw_api_upload(lw_fault *fault, lw_api_memory to, const void *from, size_t bytes, double *ms) {
    cl_event event = NULL;
    return LW_CL(clEnqueueWriteBuffer, lw_cl.queue, to, CL_TRUE, 0, bytes, from, 0, NULL, ms ? &event : NULL) &&
           lw_cl_time(fault, event, ms);
}

static inline bool lw_api_download(lw_fault *fault, void *to, lw_api_memory from, size_t bytes, double *ms) {
    cl_event event = NULL;
    return LW_CL(clEnqueueReadBuffer, lw_cl.queue, from, CL_TRUE, 0, bytes, to, 0, NULL, ms ? &event : NULL) &&
           lw_cl_time(fault, event, ms);
}

static inline bool lw_api_launch(lw_fault *fault, lw_api_function function, const lw_api_work *work, double *ms) {
    for (int i = 0; i < work->count; i++) {
        if (!LW_CL(clSetKernelArg, function, (cl_uint)i, work->sizes[i], work->is_shared[i] ? NULL : work->values[i])) {
            return false;
        }
    }
    size_t grid[3], group[3];
    for (int axis = 0; axis < 3; axis++) {
        group[axis] = work->threads[axis];
        grid[axis] = group[axis] * work->blocks[axis];
    }
    cl_event event = NULL;
    return LW_CL(clEnqueueNDRangeKernel, lw_cl.queue, function, 3, NULL, grid, group, 0, NULL, ms ? &event : NULL) &&
           lw_cl_time(fault, event, ms);
}
