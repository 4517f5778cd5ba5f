/* CUDA's driver API, with NVRTC. It needs CUDA 11.2 or later. The context is the device's primary one, which CUDA's
   runtime API and other libraries share. */

#include <cuda.h>
#include <nvrtc.h>

typedef CUdeviceptr lw_api_memory;
typedef CUfunction lw_api_function;

static const char lw_api_name[] = "CUDA";

/* Every device gives a block this much shared memory. For more, a kernel must ask. */
enum { LW_CUDA_SHARED_BYTES = 48 * 1024 };

static struct {
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CUevent start, stop;
    CUmodule module;
} lw_cuda;

static inline bool lw_cuda_checked(lw_fault* fault, const char* call, CUresult result) {
    if (result == CUDA_SUCCESS) {
        return true;
    }
    const char* name = NULL;
    fault->is_out_of_memory = result == CUDA_ERROR_OUT_OF_MEMORY;
    return lw_api_failed(fault, call, cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : NULL, (int)result);
}

static inline bool lw_nvrtc_checked(lw_fault* fault, const char* call, nvrtcResult result) {
    return result == NVRTC_SUCCESS || lw_api_failed(fault, call, nvrtcGetErrorString(result), (int)result);
}

#define LW_CUDA(call, ...) lw_cuda_checked(fault, #call, call(__VA_ARGS__))
#define LW_NVRTC(call, ...) lw_nvrtc_checked(fault, #call, call(__VA_ARGS__))

static inline bool lw_api_list(lw_fault* fault, lw_device_list* list) {
    bool ok = LW_CUDA(cuInit, 0) && LW_CUDA(cuDeviceGetCount, &list->count);
    list->count = list->count < LW_MOST_DEVICES ? list->count : (int)LW_MOST_DEVICES;
    for (int i = 0; ok && i < list->count; i++) {
        CUdevice device = 0;
        ok = LW_CUDA(cuDeviceGet, &device, i) && LW_CUDA(cuDeviceGetName, list->names[i], LW_DEVICE_NAME_BYTES, device);
    }
    return ok;
}

static inline bool lw_cuda_attribute(lw_fault* fault, CUdevice_attribute attribute, int64_t* value) {
    int number = 0;
    const bool ok = LW_CUDA(cuDeviceGetAttribute, &number, attribute, lw_cuda.device);
    *value = number;
    return ok;
}

static inline bool lw_api_open(lw_fault* fault, int number, lw_device_limits* limits) {
    size_t bytes = 0;
    const bool ok =
        LW_CUDA(cuDeviceGet, &lw_cuda.device, number) && LW_CUDA(cuDeviceTotalMem, &bytes, lw_cuda.device) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &limits->threads) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, &limits->threads_along[0]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, &limits->threads_along[1]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, &limits->threads_along[2]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &limits->blocks_along[0]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, &limits->blocks_along[1]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, &limits->blocks_along[2]) &&
        lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &limits->shared_bytes) &&
        LW_CUDA(cuDevicePrimaryCtxRetain, &lw_cuda.context, lw_cuda.device);
    limits->shared_bytes =
        limits->shared_bytes > LW_CUDA_SHARED_BYTES ? limits->shared_bytes : (int64_t)LW_CUDA_SHARED_BYTES;
    limits->grid_threads = INT64_MAX;
    limits->buffer_bytes = (int64_t)bytes;
    limits->argument_bytes = 4096;
    return ok;
}

static inline bool lw_api_close(lw_fault* fault) {
    const bool ok = !lw_cuda.context || LW_CUDA(cuDevicePrimaryCtxRelease, lw_cuda.device);
    memset(&lw_cuda, 0, sizeof lw_cuda);
    return ok;
}

static inline bool lw_api_enter(lw_fault* fault) {
    return LW_CUDA(cuCtxPushCurrent, lw_cuda.context);
}

static inline bool lw_api_leave(lw_fault* fault) {
    CUcontext ours = NULL;
    return LW_CUDA(cuCtxPopCurrent, &ours);
}

/* The device's own architecture. If it is newer than NVRTC, the newest PTX, which the driver translates. */
static inline bool lw_cuda_architecture(lw_fault* fault, char* option, size_t room) {
    int64_t generation = 0, revision = 0;
    int count = 0;
    if (!lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &generation) ||
        !lw_cuda_attribute(fault, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &revision) ||
        !LW_NVRTC(nvrtcGetNumSupportedArchs, &count)) {
        return false;
    }
    int* known = (int*)lw_room_for(fault, (size_t)count, sizeof *known);
    const bool ok = known && LW_NVRTC(nvrtcGetSupportedArchs, known);
    const int own = (int)(10 * generation + revision);
    int best = 0;
    for (int i = 0; ok && i < count; i++) {
        best = known[i] <= own && known[i] > best ? known[i] : best;
    }
    free(known);
    lw_extend(option, room, "--gpu-architecture=%s_%d", best == own ? "sm" : "compute", best);
    return ok && (best > 0 || lw_explain(fault, halide_error_code_gpu_device_error,
                                         "this NVRTC is too new for a device of compute capability %d.%d",
                                         (int)generation, (int)revision));
}

static inline void lw_cuda_add_log(lw_fault* fault, nvrtcProgram compiled) {
    size_t size = 0;
    char* log = LW_NVRTC(nvrtcGetProgramLogSize, compiled, &size) ? (char*)lw_room_for(fault, size + 1, 1) : NULL;
    if (log && LW_NVRTC(nvrtcGetProgramLog, compiled, log)) {
        lw_extend(fault->text, sizeof fault->text, "\n%s", log);
    }
    free(log);
}

static inline bool lw_cuda_load_module(lw_fault* fault, nvrtcProgram compiled) {
    size_t size = 0;
    if (!LW_NVRTC(nvrtcGetCUBINSize, compiled, &size)) {
        return false;
    }
    const bool is_ptx = size == 0;
    char* code = !is_ptx || LW_NVRTC(nvrtcGetPTXSize, compiled, &size) ? (char*)lw_room_for(fault, size, 1) : NULL;
    const bool ok = code &&
                    (is_ptx ? LW_NVRTC(nvrtcGetPTX, compiled, code) : LW_NVRTC(nvrtcGetCUBIN, compiled, code)) &&
                    LW_CUDA(cuModuleLoadData, &lw_cuda.module, code);
    free(code);
    return ok;
}

static inline bool lw_api_load(lw_fault* fault, const lw_api_program* program) {
    char architecture[64] = "";
    nvrtcProgram compiled = NULL;
    if (!LW_CUDA(cuStreamCreate, &lw_cuda.stream, CU_STREAM_NON_BLOCKING) ||
        !LW_CUDA(cuEventCreate, &lw_cuda.start, CU_EVENT_DEFAULT) ||
        !LW_CUDA(cuEventCreate, &lw_cuda.stop, CU_EVENT_DEFAULT) ||
        !lw_cuda_architecture(fault, architecture, sizeof architecture) ||
        !LW_NVRTC(nvrtcCreateProgram, &compiled, program->text, program->file, 0, NULL, NULL)) {
        return false;
    }
    const char** options = lw_options_after(fault, architecture, program);
    bool ok = options && LW_NVRTC(nvrtcCompileProgram, compiled, program->option_count + 1, options);
    free(options);
    if (!ok) {
        lw_cuda_add_log(fault, compiled);
    }
    ok = ok && lw_cuda_load_module(fault, compiled);
    return LW_NVRTC(nvrtcDestroyProgram, &compiled) && ok;
}

static inline bool lw_api_unload(lw_fault* fault) {
    bool ok = !lw_cuda.module || LW_CUDA(cuModuleUnload, lw_cuda.module);
    ok = (!lw_cuda.start || LW_CUDA(cuEventDestroy, lw_cuda.start)) && ok;
    ok = (!lw_cuda.stop || LW_CUDA(cuEventDestroy, lw_cuda.stop)) && ok;
    return (!lw_cuda.stream || LW_CUDA(cuStreamDestroy, lw_cuda.stream)) && ok;
}

static inline bool lw_api_find(lw_fault* fault, const char* name, lw_api_function* function, int64_t* most_threads) {
    int threads = 0;
    const bool ok = LW_CUDA(cuModuleGetFunction, function, lw_cuda.module, name) &&
                    LW_CUDA(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, *function);
    *most_threads = threads;
    return ok;
}

/* A function goes with its module. */
static inline bool lw_api_drop(lw_fault* fault, lw_api_function function) {
    (void)fault, (void)function;
    return true;
}

static inline bool lw_api_allocate(lw_fault* fault, size_t bytes, lw_api_memory* memory) {
    return LW_CUDA(cuMemAlloc, memory, bytes);
}

static inline bool lw_api_free(lw_fault* fault, lw_api_memory memory) {
    return LW_CUDA(cuMemFree, memory);
}

static inline bool lw_api_wait(lw_fault* fault) {
    return LW_CUDA(cuStreamSynchronize, lw_cuda.stream);
}

static inline bool lw_cuda_start(lw_fault* fault, const double* ms) {
    return !ms || LW_CUDA(cuEventRecord, lw_cuda.start, lw_cuda.stream);
}

static inline bool lw_cuda_stop(lw_fault* fault, double* ms) {
    float elapsed = 0;
    if (!ms) {
        return true;
    }
    const bool ok = LW_CUDA(cuEventRecord, lw_cuda.stop, lw_cuda.stream) && LW_CUDA(cuEventSynchronize, lw_cuda.stop) &&
                    LW_CUDA(cuEventElapsedTime, &elapsed, lw_cuda.start, lw_cuda.stop);
    *ms = elapsed;
    return ok;
}

/* It waits whatever else fails, since the host's memory may be freed next. */
static inline bool lw_cuda_end_copy(lw_fault* fault, double* ms) {
    const bool ok = lw_cuda_stop(fault, ms);
    return lw_api_wait(fault) && ok;
}

static inline bool lw_api_upload(lw_fault* fault, lw_api_memory to, const void* from, size_t bytes, double* ms) {
    return lw_cuda_start(fault, ms) && LW_CUDA(cuMemcpyHtoDAsync, to, from, bytes, lw_cuda.stream) &&
           lw_cuda_end_copy(fault, ms);
}

static inline bool lw_api_download(lw_fault* fault, void* to, lw_api_memory from, size_t bytes, double* ms) {
    return lw_cuda_start(fault, ms) && LW_CUDA(cuMemcpyDtoHAsync, to, from, bytes, lw_cuda.stream) &&
           lw_cuda_end_copy(fault, ms);
}

static inline bool lw_api_launch(lw_fault* fault, lw_api_function function, const lw_api_work* work, double* ms) {
    /* The arrays that the kernel declares count toward what it gets without asking, so it always asks. */
    const bool asks = work->shared_bytes > 0;
    return (!asks || LW_CUDA(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             (int)work->shared_bytes)) &&
           lw_cuda_start(fault, ms) &&
           LW_CUDA(cuLaunchKernel, function, work->blocks[0], work->blocks[1], work->blocks[2], work->threads[0],
                   work->threads[1], work->threads[2], (unsigned)work->shared_bytes, lw_cuda.stream, work->values,
                   NULL) &&
           lw_cuda_stop(fault, ms);
}
