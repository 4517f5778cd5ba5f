// CUDA's driver API. With MOCK_COMPILER it stands in for NVRTC too, which is slow and cannot be made to fail.

#include "device.hh"

#include <cuda.h>
#include <nvrtc.h>

#include <cstdlib>
#include <cstring>
#include <map>

namespace {

bool is_initialised = false;
CUcontext primary = nullptr;
thread_local std::vector<CUcontext> current;
/// Once a push has failed, the host can only try to free things without a context.
bool is_lenient = false;
std::map<CUfunction, int> allowed_shared_bytes;

void in_context() {
    mock_require(is_lenient || (!current.empty() && current.back() == primary), "the context to be current");
}

void in_stream(CUstream stream) {
    in_context();
    mock_use("stream", stream);
}

void on_device(CUdevice device) {
    mock_require(is_initialised, "cuInit first");
    mock_require(device == 100 || device == 101, "a device from cuDeviceGet");
}

CUresult outcome(const char* call) {
    return mock_fails(call) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

/// What destroys something does so even if it fails.
CUresult destroy(const char* call, const char* kind, void* handle) {
    in_context();
    mock::destroy(kind, handle);
    return outcome(call);
}

} // namespace

#define MAY_FAIL(call)                                                                                                 \
    if (mock_fails(#call))                                                                                             \
    return CUDA_ERROR_UNKNOWN

CUresult cuGetErrorName(CUresult error, const char** name) {
    *name = error == CUDA_ERROR_NOT_FOUND ? "CUDA_ERROR_NOT_FOUND" : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    MAY_FAIL(cuInit);
    is_initialised = flags == 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
    MAY_FAIL(cuDeviceGetCount);
    *count = 2;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int number) {
    MAY_FAIL(cuDeviceGet);
    on_device(*device = 100 + number);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
    MAY_FAIL(cuDeviceGetName);
    on_device(device);
    std::strncpy(name, mock::device_names[device - 100], room);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    MAY_FAIL(cuDeviceTotalMem);
    on_device(device);
    *bytes = mock::memory_bytes;
    return CUDA_SUCCESS;
}

/// The second device is newer than any NVRTC, and so gets PTX.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    MAY_FAIL(cuDeviceGetAttribute);
    on_device(device);
    *value =
        std::map<CUdevice_attribute, int>{
            {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, mock::most_threads},
            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, mock::most_threads_along[0]},
            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, mock::most_threads_along[1]},
            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, mock::most_threads_along[2]},
            {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, mock::most_blocks_along[0]},
            {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, mock::most_blocks_along[1]},
            {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, mock::most_blocks_along[2]},
            {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, mock::most_shared_bytes},
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device == 100 ? 8 : 99},
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
        }
            .at(attribute);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    MAY_FAIL(cuDevicePrimaryCtxRetain);
    on_device(device);
    mock_made(mock::device_names[device - 100], *context = primary = mock::make<CUcontext>("context"));
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    on_device(device);
    mock_require(current.empty(), "the caller's context to be put back");
    mock::destroy(mock::device_names[device - 100], primary);
    is_lenient = false;
    allowed_shared_bytes.clear();
    return outcome("cuDevicePrimaryCtxRelease");
}

CUresult cuCtxPushCurrent(CUcontext context) {
    mock_require(context == primary && current.empty(), "one push of the context for each pop");
    if (mock_fails("cuCtxPushCurrent")) {
        is_lenient = true;
        return CUDA_ERROR_UNKNOWN;
    }
    current.push_back(context);
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    *context = current.at(0);
    current.pop_back();
    return outcome("cuCtxPopCurrent");
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
    MAY_FAIL(cuStreamCreate);
    in_context();
    *stream = mock::make<CUstream>("stream");
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    return destroy("cuStreamDestroy", "stream", stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
    in_stream(stream);
    mock::wait();
    return outcome("cuStreamSynchronize");
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
    MAY_FAIL(cuEventCreate);
    in_context();
    mock_require((flags & CU_EVENT_DISABLE_TIMING) == 0, "events that take the time");
    *event = mock::make<CUevent>("event");
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    return destroy("cuEventDestroy", "event", event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    MAY_FAIL(cuEventRecord);
    in_stream(stream);
    mock::record(event);
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    MAY_FAIL(cuEventSynchronize);
    mock_use("event", event);
    mock::wait();
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float* ms, CUevent start, CUevent stop) {
    MAY_FAIL(cuEventElapsedTime);
    *ms = mock::elapsed(start, stop);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    MAY_FAIL(cuModuleLoadData);
    in_context();
    const auto* text = static_cast<const char*>(image);
    mock_require(std::strncmp(text, "\177ELF", 4) == 0 || std::strstr(text, ".entry"), "a cubin or PTX");
    *module = mock::make<CUmodule>("module");
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    return destroy("cuModuleUnload", "module", module);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    MAY_FAIL(cuModuleGetFunction);
    mock_use("module", module);
    *function = reinterpret_cast<CUfunction>(mock::find_kernel(name));
    // The 48 KiB that a kernel gets without asking include its own arrays, which may take 32.
    allowed_shared_bytes[*function] = 16 * 1024;
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction /*function*/) {
    MAY_FAIL(cuFuncGetAttribute);
    *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? mock::most_threads : 0;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    MAY_FAIL(cuFuncSetAttribute);
    allowed_shared_bytes.at(function) = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? value : 0;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) {
    MAY_FAIL(cuMemAlloc);
    in_context();
    *memory = reinterpret_cast<CUdeviceptr>(mock::allocate(bytes));
    return *memory ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr memory) {
    in_context();
    mock::release(reinterpret_cast<void*>(memory));
    return outcome("cuMemFree");
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    MAY_FAIL(cuMemcpyHtoDAsync);
    in_stream(stream);
    mock::copy(reinterpret_cast<void*>(to), from, bytes, true);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    MAY_FAIL(cuMemcpyDtoHAsync);
    in_stream(stream);
    mock::copy(to, reinterpret_cast<void*>(from), bytes, false);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads_x, unsigned threads_y,
                        unsigned threads_z, unsigned shared_bytes, CUstream stream, void** values, void** extra) {
    MAY_FAIL(cuLaunchKernel);
    in_stream(stream);
    mock_require(!extra, "arguments in one way only");
    mock_require(static_cast<int>(shared_bytes) <= allowed_shared_bytes.at(function), "to be asked for shared memory");
    mock::launch(*reinterpret_cast<mock::Kernel*>(function), {x, y, z}, {threads_x, threads_y, threads_z}, shared_bytes,
                 values);
    return CUDA_SUCCESS;
}

#ifdef MOCK_COMPILER
namespace {

bool wants_ptx = false;

nvrtcResult answer(const char* call) {
    return mock_fails(call) ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_SUCCESS;
}

nvrtcResult give(const char* call, nvrtcProgram program, const char* text, size_t* size, char* room) {
    mock_use("program", program);
    if (size) {
        *size = *text != '\0' ? std::strlen(text) + 1 : 0;
    } else {
        std::strcpy(room, text);
    }
    return answer(call);
}

} // namespace

const char* nvrtcGetErrorString(nvrtcResult /*result*/) {
    return "NVRTC_ERROR_INTERNAL_ERROR";
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
    *count = 2;
    return answer(__func__);
}

nvrtcResult nvrtcGetSupportedArchs(int* known) {
    known[0] = 80;
    known[1] = 90;
    return answer(__func__);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char*, const char*, int, const char* const*,
                               const char* const*) {
    const nvrtcResult result = answer(__func__);
    *program = result == NVRTC_SUCCESS ? mock::make<nvrtcProgram>("program") : nullptr;
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
    mock::destroy("program", *program);
    return answer(__func__);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram /*program*/, int /*count*/, const char* const* options) {
    wants_ptx = std::strcmp(options[0], "--gpu-architecture=compute_90") == 0;
    mock_require(wants_ptx || std::strcmp(options[0], "--gpu-architecture=sm_80") == 0, "an architecture that it has");
    return answer(__func__);
}

#define GIVES(what, text)                                                                                              \
    nvrtcResult nvrtcGet##what##Size(nvrtcProgram program, size_t* size) {                                             \
        return give(__func__, program, text, size, nullptr);                                                           \
    }                                                                                                                  \
    nvrtcResult nvrtcGet##what(nvrtcProgram program, char* room) {                                                     \
        return give(__func__, program, text, nullptr, room);                                                           \
    }
GIVES(ProgramLog, "the log")
GIVES(CUBIN, wants_ptx ? "" : "\177ELF")
GIVES(PTX, ".entry")
#endif
