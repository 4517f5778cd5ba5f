// HIP's runtime. With MOCK_COMPILER it stands in for hiprtc too, which is slow and cannot be made to fail.

#include "device.hh"

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstring>

namespace {

/// The caller's own device is one that the host is never told of.
constexpr int callers_device = 7;
thread_local int current = callers_device;
int device_of_stream = -1;
/// Once the device could not be set, the host can only try to free things without it.
bool is_lenient = false;

void on_device() {
    mock_require(is_lenient || current == device_of_stream, "the device to be set");
}

void on_stream(hipStream_t stream) {
    on_device();
    mock_use("stream", stream);
}

/// Does the work unless the call is to fail.
hipError_t attempt(const char* call, const std::function<void()>& work) {
    if (mock_fails(call)) {
        return hipErrorUnknown;
    }
    work();
    return hipSuccess;
}

/// What waits or destroys does so even if it fails.
hipError_t after(const char* call) {
    on_device();
    return attempt(call, [] {});
}

} // namespace

const char* hipGetErrorName(hipError_t error) {
    return error == hipErrorNotFound ? "hipErrorNotFound" : "hipErrorUnknown";
}

hipError_t hipGetDeviceCount(int* count) {
    return attempt("hipGetDeviceCount", [&] { *count = 2; });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* device, int number) {
    return attempt("hipGetDeviceProperties", [&] {
        *device = {};
        std::strcpy(device->name, mock::device_names[number]);
        std::strcpy(device->gcnArchName, "gfx90a:sramecc+:xnack-");
        device->maxThreadsPerBlock = mock::most_threads;
        std::memcpy(device->maxThreadsDim, mock::most_threads_along, sizeof device->maxThreadsDim);
        std::memcpy(device->maxGridSize, mock::most_blocks_along, sizeof device->maxGridSize);
        device->sharedMemPerBlock = mock::most_shared_bytes;
        device->totalGlobalMem = mock::memory_bytes;
    });
}

hipError_t hipGetDevice(int* device) {
    mock_require(current == callers_device, "the caller's device to be put back");
    const hipError_t error = attempt("hipGetDevice", [&] { *device = current; });
    is_lenient = is_lenient || error != hipSuccess;
    return error;
}

hipError_t hipSetDevice(int device) {
    const hipError_t error = attempt("hipSetDevice", [&] { current = device; });
    current = device == callers_device ? device : current;
    is_lenient = is_lenient || error != hipSuccess;
    return error;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
    return attempt("hipStreamCreateWithFlags", [&] {
        mock_require(current != callers_device, "the device to be set");
        device_of_stream = current;
        is_lenient = false;
        *stream = mock::make<hipStream_t>(mock::device_names[current]);
        mock_made("stream", *stream);
    });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    mock::destroy("stream", stream);
    return after("hipStreamDestroy");
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    on_stream(stream);
    mock::wait();
    return after("hipStreamSynchronize");
}

hipError_t hipEventCreate(hipEvent_t* event) {
    on_device();
    return attempt("hipEventCreate", [&] { *event = mock::make<hipEvent_t>("event"); });
}

hipError_t hipEventDestroy(hipEvent_t event) {
    mock::destroy("event", event);
    return after("hipEventDestroy");
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    on_stream(stream);
    return attempt("hipEventRecord", [&] { mock::record(event); });
}

hipError_t hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop) {
    return attempt("hipEventElapsedTime", [&] { *ms = mock::elapsed(start, stop); });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
    on_device();
    mock_require(std::memcmp(image, "\177ELF", 4) == 0, "a code object");
    return attempt("hipModuleLoadData", [&] { *module = mock::make<hipModule_t>("module"); });
}

hipError_t hipModuleUnload(hipModule_t module) {
    mock::destroy("module", module);
    return after("hipModuleUnload");
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
    mock_use("module", module);
    const auto found = reinterpret_cast<hipFunction_t>(mock::find_kernel(name));
    return found ? attempt("hipModuleGetFunction", [&] { *function = found; }) : hipErrorNotFound;
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t /*function*/) {
    return attempt("hipFuncGetAttribute",
                   [&] { *value = attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? mock::most_threads : 0; });
}

hipError_t hipMalloc(void** memory, size_t bytes) {
    on_device();
    return attempt("hipMalloc", [&] { *memory = mock::allocate(bytes); });
}

hipError_t hipFree(void* memory) {
    mock::release(memory);
    return after("hipFree");
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
    on_stream(stream);
    return attempt("hipMemcpyAsync", [&] { mock::copy(to, from, bytes, kind == hipMemcpyHostToDevice); });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z, unsigned threads_x,
                                 unsigned threads_y, unsigned threads_z, unsigned shared_bytes, hipStream_t stream,
                                 void** parameters, void** extra) {
    on_stream(stream);
    mock_require(!parameters && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                     extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END,
                 "arguments in one buffer");
    const auto& kernel = *reinterpret_cast<mock::Kernel*>(function);
    std::vector<void*> values;
    size_t end = 0;
    for (const mock::Kernel::Parameter& parameter : kernel.parameters) {
        end += end % parameter.size;
        values.push_back(static_cast<char*>(extra[1]) + end);
        end += parameter.size;
    }
    mock_require(*static_cast<size_t*>(extra[3]) == end, "just the bytes of the kernel's arguments");
    return attempt("hipModuleLaunchKernel", [&] {
        mock::launch(kernel, {x, y, z}, {threads_x, threads_y, threads_z}, shared_bytes, values.data());
    });
}

#ifdef MOCK_COMPILER
namespace {

hiprtcResult compiler_call(const char* call, hiprtcProgram program, const std::function<void()>& work) {
    mock_use("program", program);
    return attempt(call, work) == hipSuccess ? HIPRTC_SUCCESS : HIPRTC_ERROR_INTERNAL_ERROR;
}

} // namespace

const char* hiprtcGetErrorString(hiprtcResult /*result*/) {
    return "HIPRTC_ERROR_INTERNAL_ERROR";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char*, const char*, int, const char**, const char**) {
    const hipError_t error = attempt(__func__, [&] { *program = mock::make<hiprtcProgram>("program"); });
    return error == hipSuccess ? HIPRTC_SUCCESS : HIPRTC_ERROR_INTERNAL_ERROR;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
    const hiprtcResult result = compiler_call(__func__, *program, [] {});
    mock::destroy("program", *program);
    return result;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int /*count*/, const char** /*options*/) {
    return compiler_call(__func__, program, [] {});
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
    return compiler_call(__func__, program, [&] { *size = 7; });
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
    return compiler_call(__func__, program, [&] { std::memcpy(log, "the log", 7); });
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
    return compiler_call(__func__, program, [&] { *size = 4; });
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
    return compiler_call(__func__, program, [&] { std::memcpy(code, "\177ELF", 4); });
}
#endif
