#include "engine/target/registry.h"

#include <algorithm>

namespace lw {
namespace {

constexpr FeatureSupport honoured = FeatureSupport::Honoured;
constexpr FeatureSupport inert = FeatureSupport::Inert;
constexpr FeatureSupport unsupported = FeatureSupport::Unsupported;

constexpr FeatureInfo feature_rows[] = {
    {"jit", "JIT", "", inert, "Compile in memory, as every run here does"},
    {"debug", "Debug", "", unsupported, "Log the calls of Halide's runtime"},
    {"enable_backtraces", "EnableBacktraces", "", inert, "Keep frame pointers for backtraces"},
    {"no_asserts", "NoAsserts", "", honoured, "Leave out the checks of buffers and scalars"},
    {"no_bounds_query", "NoBoundsQuery", "", honoured, "Leave the bounds query out of an export"},
    {"sse41", "SSE41", "x86", honoured, "SSE 4.1"},
    {"avx", "AVX", "x86", honoured, "AVX: 256 bits of floats"},
    {"avx2", "AVX2", "x86", honoured, "AVX2: 256 bits of integers too"},
    {"avxvnni", "AVXVNNI", "x86", honoured, "Dot products without AVX-512"},
    {"fma", "FMA", "x86", honoured, "Fused multiply-add"},
    {"fma4", "FMA4", "x86", honoured, "AMD's four-operand multiply-add"},
    {"f16c", "F16C", "x86", honoured, "Conversions of 16-bit floats"},
    {"avx512", "AVX512", "x86", honoured, "AVX-512 F and CD: 512 bits of floats"},
    {"avx512_knl", "AVX512_KNL", "x86", honoured, "AVX-512 as on Knights Landing"},
    {"avx512_skylake", "AVX512_Skylake", "x86", honoured, "AVX-512 VL, BW and DQ: integers too"},
    {"avx512_cannonlake", "AVX512_Cannonlake", "x86", honoured, "AVX-512 IFMA and VBMI"},
    {"avx512_sapphirerapids", "AVX512_SapphireRapids", "x86", honoured, "AVX-512 as on Sapphire Rapids"},
    {"avx512_zen4", "AVX512_Zen4", "x86", honoured, "AVX-512 as on Zen 4"},
    {"avx512_zen5", "AVX512_Zen5", "x86", honoured, "AVX-512 as on Zen 5"},
    {"avx10_1", "AVX10_1", "x86", honoured, "AVX10.1"},
    {"x86apx", "X86APX", "x86", honoured, "APX: 32 integer registers"},
    {"armv7s", "ARMv7s", "arm", honoured, "Apple's ARMv7s"},
    {"no_neon", "NoNEON", "arm", honoured, "Do without NEON"},
    {"sve", "SVE", "arm", honoured, "Scalable vectors"},
    {"sve2", "SVE2", "arm", honoured, "Scalable vectors, version 2"},
    {"arm_dot_prod", "ARMDotProd", "arm", honoured, "Dot products"},
    {"arm_fp16", "ARMFp16", "arm", honoured, "Arithmetic on 16-bit floats"},
    {"armv8a", "ARMv8a", "arm", honoured, "ARMv8"},
    {"armv81a", "ARMv81a", "arm", honoured, "ARMv8.1"},
    {"armv82a", "ARMv82a", "arm", honoured, "ARMv8.2"},
    {"armv83a", "ARMv83a", "arm", honoured, "ARMv8.3"},
    {"armv84a", "ARMv84a", "arm", honoured, "ARMv8.4"},
    {"armv85a", "ARMv85a", "arm", honoured, "ARMv8.5"},
    {"armv86a", "ARMv86a", "arm", honoured, "ARMv8.6"},
    {"armv87a", "ARMv87a", "arm", honoured, "ARMv8.7"},
    {"armv88a", "ARMv88a", "arm", honoured, "ARMv8.8"},
    {"armv89a", "ARMv89a", "arm", honoured, "ARMv8.9"},
    {"vsx", "VSX", "powerpc", honoured, "VSX vectors"},
    {"power_arch_2_07", "POWER_ARCH_2_07", "powerpc", honoured, "POWER ISA 2.07"},
    {"rvv", "RVV", "riscv", honoured, "The vector extension"},
    {"cuda", "CUDA", "", honoured, "Take the file's CUDA branch"},
    {"cuda_capability_30", "CUDACapability30", "cuda", inert, "Compute capability 3.0"},
    {"cuda_capability_32", "CUDACapability32", "cuda", inert, "Compute capability 3.2"},
    {"cuda_capability_35", "CUDACapability35", "cuda", inert, "Compute capability 3.5"},
    {"cuda_capability_50", "CUDACapability50", "cuda", inert, "Compute capability 5.0"},
    {"cuda_capability_61", "CUDACapability61", "cuda", inert, "Compute capability 6.1"},
    {"cuda_capability_70", "CUDACapability70", "cuda", inert, "Compute capability 7.0"},
    {"cuda_capability_75", "CUDACapability75", "cuda", inert, "Compute capability 7.5"},
    {"cuda_capability_80", "CUDACapability80", "cuda", inert, "Compute capability 8.0"},
    {"cuda_capability_86", "CUDACapability86", "cuda", inert, "Compute capability 8.6"},
    {"opencl", "OpenCL", "", honoured, "Take the file's OpenCL branch"},
    {"cl_doubles", "CLDoubles", "opencl", inert, "64-bit floats"},
    {"cl_half", "CLHalf", "opencl", inert, "16-bit floats"},
    {"cl_atomics64", "CLAtomics64", "opencl", inert, "64-bit atomics"},
    {"egl", "EGL", "", inert, "Use EGL"},
    {"metal", "Metal", "", honoured, "Take the file's Metal branch"},
    {"d3d12compute", "D3D12Compute", "", honoured, "Take the file's Direct3D 12 branch"},
    {"webgpu", "WebGPU", "", honoured, "Take the file's WebGPU branch"},
    {"spirv", "SPIRV", "", inert, "Turn on Halide's SPIR-V writer"},
    {"vulkan", "Vulkan", "", honoured, "Run kernels on Vulkan"},
    {"vk_int8", "VulkanInt8", "vulkan", inert, "8-bit integers; the device is asked anyway"},
    {"vk_int16", "VulkanInt16", "vulkan", inert, "16-bit integers; the device is asked anyway"},
    {"vk_int64", "VulkanInt64", "vulkan", inert, "64-bit integers; the device is asked anyway"},
    {"vk_float16", "VulkanFloat16", "vulkan", inert, "16-bit floats"},
    {"vk_float64", "VulkanFloat64", "vulkan", inert, "64-bit floats; the device is asked anyway"},
    {"vk_v10", "VulkanV10", "vulkan", inert, "Vulkan 1.0"},
    {"vk_v12", "VulkanV12", "vulkan", inert, "Vulkan 1.2"},
    {"vk_v13", "VulkanV13", "vulkan", inert, "Vulkan 1.3"},
    {"hexagon_dma", "HexagonDma", "hexagon", unsupported, "Hexagon's DMA"},
    {"hvx", "HVX", "hexagon", unsupported, "Hexagon's vectors"},
    {"hvx_128", "HVX_128", "hexagon", unsupported, "Hexagon's vectors"},
    {"hvx_v62", "HVX_v62", "hexagon", unsupported, "Hexagon V62"},
    {"hvx_v65", "HVX_v65", "hexagon", unsupported, "Hexagon V65"},
    {"hvx_v66", "HVX_v66", "hexagon", unsupported, "Hexagon V66"},
    {"hvx_v68", "HVX_v68", "hexagon", unsupported, "Hexagon V68"},
    {"wasm_mvponly", "WasmMvpOnly", "wasm", honoured, "The first version of WebAssembly only"},
    {"wasm_simd128", "WasmSimd128", "wasm", honoured, "128-bit vectors"},
    {"wasm_threads", "WasmThreads", "wasm", honoured, "Atomics"},
    {"wasm_bulk_memory", "WasmBulkMemory", "wasm", honoured, "Bulk memory operations"},
    {"user_context", "UserContext", "", honoured, "Pass a context to the handlers of an export"},
    {"profile", "Profile", "", honoured, "Time each stage, as bench always does"},
    {"profile_by_timer", "ProfileByTimer", "", honoured, "Time each stage, as bench always does"},
    {"no_runtime", "NoRuntime", "", honoured, "Leave the handlers out of an export"},
    {"c_plus_plus_name_mangling", "CPlusPlusMangling", "", inert, "Mangle the function's name"},
    {"large_buffers", "LargeBuffers", "", unsupported, "Buffers of more than 2 GiB"},
    {"fuzz_float_stores", "FuzzFloatStores", "", unsupported, "Disturb the last bit of stored floats"},
    {"soft_float_abi", "SoftFloatABI", "arm", honoured, "Pass floats in integer registers"},
    {"msan", "MSAN", "", unsupported, "Hooks for MemorySanitizer"},
    {"tsan", "TSAN", "", unsupported, "Hooks for ThreadSanitizer"},
    {"asan", "ASAN", "", unsupported, "Hooks for AddressSanitizer"},
    {"sanitizer_coverage", "SanitizerCoverage", "", unsupported, "Hooks for SanitizerCoverage"},
    {"trace_loads", "TraceLoads", "", unsupported, "Report every load"},
    {"trace_stores", "TraceStores", "", unsupported, "Report every store"},
    {"trace_realizations", "TraceRealizations", "", unsupported, "Report every realization"},
    {"trace_pipeline", "TracePipeline", "", unsupported, "Report the pipeline's start and end"},
    {"strict_float", "StrictFloat", "", honoured, "Keep to IEEE arithmetic, whatever fast-math says"},
    {"check_unsafe_promises", "CheckUnsafePromises", "", unsupported, "Check unsafe_promise_clamped"},
    {"embed_bitcode", "EmbedBitcode", "", inert, "Put bitcode in the object file"},
    {"enable_llvm_loop_opt", "EnableLLVMLoopOpt", "", unsupported, "Let LLVM vectorise and unroll"},
    {"llvm_large_code_model", "LLVMLargeCodeModel", "", inert, "Reach code over 2 GiB away"},
    {"semihosting", "Semihosting", "", inert, "Use semihosting on bare metal"},
    {"simulator", "Simulator", "", inert, "For the iOS simulator"},
};

} // namespace

std::span<const FeatureInfo> feature_table() {
    return feature_rows;
}

const FeatureInfo* find_feature(std::string_view name) {
    const auto* found = std::ranges::find(feature_rows, name, &FeatureInfo::name);
    return found == std::end(feature_rows) ? nullptr : found;
}

std::span<const TargetFeature> target_features() {
    static const std::vector<TargetFeature> features = [] {
        std::vector<TargetFeature> all;
        all.reserve(std::size(feature_rows));
        for (const FeatureInfo& row : feature_rows) {
            all.push_back({row.name, row.enumerator});
        }
        return all;
    }();
    return features;
}

std::string_view to_string(FeatureSupport support) {
    return support == honoured ? "honoured" : support == inert ? "inert" : "unsupported";
}

} // namespace lw
