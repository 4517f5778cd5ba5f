#include "engine/target/target.h"

#include "engine/target/processors.h"
#include "engine/target/words.h"

namespace lw {
namespace {

Target detect_host() {
    Target host{.bits = 64, .os = "linux"};
#if defined(__x86_64__)
    host.arch = "x86";
    const auto add_if = [&](bool present, const char* feature) {
        if (present) {
            host.features.emplace(feature);
        }
    };
    add_if(__builtin_cpu_supports("sse4.1"), "sse41");
    add_if(__builtin_cpu_supports("avx"), "avx");
    add_if(__builtin_cpu_supports("fma"), "fma");
    add_if(__builtin_cpu_supports("fma4"), "fma4");
    add_if(__builtin_cpu_supports("f16c"), "f16c");
    add_if(__builtin_cpu_supports("avx2"), "avx2");
    add_if(__builtin_cpu_supports("avxvnni"), "avxvnni");
    add_if(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd"), "avx512");
    add_if(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"), "avx512_skylake");
    add_if(__builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512vbmi"), "avx512_cannonlake");
    add_if(host.has("avx512_cannonlake") && __builtin_cpu_supports("avx512bf16"), "avx512_zen4");
#else
    host.arch = "arm";
#endif
    return host;
}

/// A machine without vectors counts as having 128 bits, since schedules divide the natural size.
int register_bits(const Target& target, bool is_float) {
    if (target.arch == "x86") {
        return target.implies(is_float ? "avx512" : "avx512_skylake") ? 512
               : target.implies(is_float ? "avx" : "avx2")            ? 256
                                                                      : 128;
    }
    if (vector_bits(target) > 0 && (target.implies("sve") || target.has("rvv"))) {
        return vector_bits(target);
    }
    return target.arch == "hexagon" ? 1024 : 128;
}

std::optional<std::string> asks_for_hexagon(const Target& target) {
    const auto is_hexagon = [](const std::string& word) {
        return word.starts_with("hexagon") || word.starts_with("hvx");
    };
    const auto feature = std::ranges::find_if(target.features, is_hexagon);
    if (!is_hexagon(target.arch) && feature == target.features.end()) {
        return std::nullopt;
    }
    return fmt::format("Hexagon is not supported, and the target asks for it with '{}'",
                       is_hexagon(target.arch) ? target.arch : *feature);
}

std::optional<std::string> why_kinds_cannot_run(const Target& target) {
    if (!find_kind(target.host.kind)->runs) {
        return fmt::format("a target of the kind '{}' can be shown but not run; the kind 'llvm' runs",
                           target.host.kind);
    }
    if (target.device.kind == "spirv") {
        return "a target of the kind 'spirv' can be shown but not run; the kind 'vulkan' runs the same kernels";
    }
    if (target.has_gpu_feature() && !target.runs_on_vulkan()) {
        const std::string_view api =
            to_string(target.device.kind == "hip" ? DeviceApi::Hip : target.device_apis().front());
        return fmt::format("{} code can be shown but not run; to run this schedule on Vulkan, use the target "
                           "\"{} -run-on=vulkan\"",
                           api, short_string(target));
    }
    return std::nullopt;
}

} // namespace

std::vector<DeviceApi> Target::device_apis() const {
    static constexpr std::pair<std::string_view, DeviceApi> by_preference[] = {
        {"metal", DeviceApi::Metal},        {"opencl", DeviceApi::OpenCl}, {"cuda", DeviceApi::Cuda},
        {"d3d12compute", DeviceApi::D3D12}, {"vulkan", DeviceApi::Vulkan}, {"webgpu", DeviceApi::WebGpu}};
    std::vector<DeviceApi> apis;
    for (const auto& [feature, api] : by_preference) {
        if (has(feature)) {
            apis.push_back(api);
        }
    }
    return apis;
}

bool Target::has_gpu_feature() const {
    return !device_apis().empty();
}

bool Target::runs_on_vulkan() const {
    const std::vector<DeviceApi> apis = device_apis();
    return !apis.empty() && (apis.front() == DeviceApi::Vulkan || text("run-on") == "vulkan");
}

int Target::natural_vector_size(int element_bytes, bool is_float) const {
    const int chosen = static_cast<int>(number("vector-width"));
    return std::max((chosen > 0 ? chosen : register_bits(*this, is_float)) / 8 / element_bytes, 1);
}

const Target& host_target() {
    static const Target host = detect_host();
    return host;
}

std::optional<std::string> unsupported_feature(const Target& target) {
    for (const std::string& name : target.features) {
        if (const FeatureInfo* feature = find_feature(name);
            feature && feature->support == FeatureSupport::Unsupported) {
            return fmt::format("Halide's target feature '{}' is known, but Loopwright cannot honour it", name);
        }
    }
    return std::nullopt;
}

std::optional<std::string> why_cannot_run(const Target& target, const Target& host) {
    if (std::optional<std::string> reason = asks_for_hexagon(target)) {
        return reason;
    }
    if (machine_name(target) != machine_name(host)) {
        return fmt::format("code for {} cannot run on this machine, which is {}{}", machine_name(target),
                           machine_name(host),
                           why_cannot_list(target) ? "" : "; its loops, LLVM and assembly can be shown");
    }
    if (const std::optional<std::string> missing = missing_instructions(target, host)) {
        const std::string processor = target.text("mcpu");
        return fmt::format("the target{} needs '{}', which this machine's processor lacks",
                           processor.empty() ? "" : fmt::format(" with -mcpu={}", processor), *missing);
    }
    if (!target.text("mabi").empty() && target.text("mabi") != "aapcs") {
        return fmt::format("code with -mabi={} cannot call this machine's libraries", target.text("mabi"));
    }
    if (const std::optional<std::string> reason = unsupported_feature(target)) {
        return *reason + "; leave it out to run";
    }
    return why_kinds_cannot_run(target);
}

std::optional<std::string> why_cannot_list(const Target& target) {
    if (target.arch == "hexagon") {
        return asks_for_hexagon(target);
    }
    if (target.host.kind == "c" || target.host.kind == "cpp") {
        return fmt::format("a target of the kind '{}' has no LLVM or assembly; the kind 'llvm' has", target.host.kind);
    }
    const bool lacks_elf = target.os == "windows" || target.os == "osx" || target.os == "ios";
    if (lacks_elf && (target.arch == "riscv" || target.arch == "powerpc")) {
        return fmt::format("LLVM writes no code for {}", machine_name(target));
    }
    return std::nullopt;
}

} // namespace lw
