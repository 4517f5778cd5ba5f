/* HIP on AMD's devices, with hiprtc. */

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

typedef void *lw_api_memory;
typedef hipFunction_t lw_api_function;

static const char lw_api_name[] = "HIP";

static struct {
    int device;
    /* The device that the thread had before it entered. */
    int previous;
    char architecture[320];
    hipStream_t stream;
    hipEvent_t marks[2];
    hipModule_t module;
    char *code;
} lw_hip;

static inline bool lw_hip_checked(lw_fault *fault, const char *call, hipError_t error) {
    if (error == hipSuccess) {
        return true;
    }
    fault->is_out_of_memory = error == hipErrorOutOfMemory;
    return lw_api_failed(fault, call, hipGetErrorName(error), (int)error);
}

static inline bool lw_hiprtc_checked(lw_fault *fault, const char *call, hiprtcResult result) {
    return result == HIPRTC_SUCCESS || lw_api_failed(fault, call, hiprtcGetErrorString(result), (int)result);
}

#define LW_HIP(call, ...) lw_hip_checked(fault, #call, call(__VA_ARGS__))
#define LW_HIPRTC(call, ...) lw_hiprtc_checked(fault, #call, call(__VA_ARGS__))

static inline bool lw_api_list(lw_fault *fault, lw_device_list *list) {
    int count = 0;
    bool ok = LW_HIP(hipGetDeviceCount, &count);
    for (; ok && list->count < count && list->count < LW_MOST_DEVICES; list->count++) {
        hipDeviceProp_t device;
        ok = LW_HIP(hipGetDeviceProperties, &device, list->count);
        lw_extend(list->names[list->count], LW_DEVICE_NAME_BYTES, "%s", ok ? device.name : "");
    }
    return ok;
}

static inline bool lw_api_open(lw_fault *fault, int number, lw_device_limits *limits) {
    hipDeviceProp_t device;
    if (!LW_HIP(hipGetDeviceProperties, &device, number)) {
        return false;
    }
    lw_hip.device = number;
    lw_extend(lw_hip.architecture, sizeof lw_hip.architecture, "--gpu-architecture=%s", device.gcnArchName);
    limits->threads = device.maxThreadsPerBlock;
    for (int axis = 0; axis < 3; axis++) {
        limits->threads_along[axis] = device.maxThreadsDim[axis];
        limits->blocks_along[axis] = device.maxGridSize[axis];
    }
    limits->grid_threads = UINT32_MAX;
    limits->shared_bytes = (int64_t)device.sharedMemPerBlock;
    limits->buffer_bytes = (int64_t)device.totalGlobalMem;
    limits->argument_bytes = 4096;
    return true;
}

static inline bool lw_api_close(lw_fault *fault) {
    (void)fault;
    free(lw_hip.code);
    memset(&lw_hip, 0, sizeof lw_hip);
    return true;
}

static inline bool lw_api_enter(lw_fault *fault) {
    return LW_HIP(hipGetDevice, &lw_hip.previous) && LW_HIP(hipSetDevice, lw_hip.device);
}

static inline bool lw_api_leave(lw_fault *fault) {
    return LW_HIP(hipSetDevice, lw_hip.previous);
}

static inline bool lw_hip_compile(lw_fault *fault, hiprtcProgram compiled, const lw_api_program *program) {
    const char **options = lw_options_after(fault, lw_hip.architecture, program);
    const bool ok = options && LW_HIPRTC(hiprtcCompileProgram, compiled, program->option_count + 1, options);
    free(options);
    size_t size = 0;
    if (!ok && LW_HIPRTC(hiprtcGetProgramLogSize, compiled, &size) && size > 0) {
        char *log = (char *)lw_room_for(fault, size + 1, 1);
        if (log && LW_HIPRTC(hiprtcGetProgramLog, compiled, log)) {
            lw_extend(fault->text, sizeof fault->text, "\n%s", log);
        }
        free(log);
    }
    return ok;
}

static inline bool lw_api_load(lw_fault *fault, const lw_api_program *program) {
    hiprtcProgram compiled = NULL;
    if (!LW_HIP(hipStreamCreateWithFlags, &lw_hip.stream, hipStreamNonBlocking) ||
        !LW_HIP(hipEventCreate, &lw_hip.marks[0]) || !LW_HIP(hipEventCreate, &lw_hip.marks[1]) ||
        !LW_HIPRTC(hiprtcCreateProgram, &compiled, program->text, program->file, 0, NULL, NULL)) {
        return false;
    }
    size_t size = 0;
    bool ok = lw_hip_compile(fault, compiled, program) && LW_HIPRTC(hiprtcGetCodeSize, compiled, &size);
    /* The module may refer to its code for as long as it is loaded. */
    lw_hip.code = ok ? (char *)lw_room_for(fault, size, 1) : NULL;
    ok = lw_hip.code && LW_HIPRTC(hiprtcGetCode, compiled, lw_hip.code) &&
         LW_HIP(hipModuleLoadData, &lw_hip.module, lw_hip.code);
    return LW_HIPRTC(hiprtcDestroyProgram, &compiled) && ok;
}

static inline bool lw_api_unload(lw_fault *fault) {
    bool ok = !lw_hip.module || LW_HIP(hipModuleUnload, lw_hip.module);
    for (int i = 0; i < 2; i++) {
        ok = (!lw_hip.marks[i] || LW_HIP(hipEventDestroy, lw_hip.marks[i])) && ok;
    }
    return (!lw_hip.stream || LW_HIP(hipStreamDestroy, lw_hip.stream)) && ok;
}

static inline bool lw_api_find(lw_fault *fault, const char *name, lw_api_function *function, int64_t *most_threads) {
    int threads = 0;
    const bool ok = LW_HIP(hipModuleGetFunction, function, lw_hip.module, name) &&
                    LW_HIP(hipFuncGetAttribute, &threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, *function);
    *most_threads = threads;
    return ok;
}

/* A function goes with its module. */
static inline bool lw_api_drop(lw_fault *fault, lw_api_function function) {
    (void)fault, (void)function;
    return true;
}

static inline bool lw_api_allocate(lw_fault *fault, size_t bytes, lw_api_memory *memory) {
    return LW_HIP(hipMalloc, memory, bytes);
}

static inline bool lw_api_free(lw_fault *fault, lw_api_memory memory) {
    return LW_HIP(hipFree, memory);
}

static inline bool lw_api_wait(lw_fault *fault) {
    return LW_HIP(hipStreamSynchronize, lw_hip.stream);
}

static inline bool lw_hip_mark(lw_fault *fault, int which, const double *ms) {
    return !ms || LW_HIP(hipEventRecord, lw_hip.marks[which], lw_hip.stream);
}

/* Waits for the command after the first mark, and times it. */
static inline bool lw_hip_finish(lw_fault *fault, double *ms) {
    float elapsed = 0;
    const bool ok = lw_hip_mark(fault, 1, ms) && lw_api_wait(fault) &&
                    (!ms || LW_HIP(hipEventElapsedTime, &elapsed, lw_hip.marks[0], lw_hip.marks[1]));
    if (ms) {
        *ms = elapsed;
    }
    return ok;
}

static inline bool lw_api_upload(lw_fault *fault, lw_api_memory to, const void *from, size_t bytes, double *ms) {
    return lw_hip_mark(fault, 0, ms) && LW_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyHostToDevice, lw_hip.stream) &&
           lw_hip_finish(fault, ms);
}

static inline bool lw_api_download(lw_fault *fault, void *to, lw_api_memory from, size_t bytes, double *ms) {
    return lw_hip_mark(fault, 0, ms) && LW_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDeviceToHost, lw_hip.stream) &&
           lw_hip_finish(fault, ms);
}

static inline bool lw_api_launch(lw_fault *fault, lw_api_function function, const lw_api_work *work, double *ms) {
    /* ROCm 5 documents only this way of passing arguments. */
    size_t bytes = work->packed_bytes;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, work->packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     HIP_LAUNCH_PARAM_END};
    return lw_hip_mark(fault, 0, ms) &&
           LW_HIP(hipModuleLaunchKernel, function, work->blocks[0], work->blocks[1], work->blocks[2], work->threads[0],
                  work->threads[1], work->threads[2], (unsigned)work->shared_bytes, lw_hip.stream, NULL, extra) &&
           (!ms || lw_hip_finish(fault, ms));
}
