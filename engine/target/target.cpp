#include "engine/target/target.h"

#include "engine/base/diagnostics.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

constexpr std::string_view architectures[] = {"x86", "arm", "hexagon", "powerpc", "wasm", "riscv"};
constexpr std::string_view systems[] = {"linux", "windows", "osx",     "android", "ios",
                                        "qurt",  "noos",    "fuchsia", "wasmrt"};
constexpr std::string_view gpu_features[] = {"cuda", "opencl", "metal", "d3d12compute", "vulkan", "webgpu"};

/// These concern Halide's runtime or its tuning, and change no result.
constexpr std::string_view inert_features[] = {
    "jit",          "no_asserts", "no_bounds_query",  "no_runtime",
    "user_context", "profile",    "profile_by_timer", "c_plus_plus_name_mangling"};

struct InstructionSet {
    std::string_view feature;
    /// The features that it includes.
    std::string_view includes[3];
    std::string_view llvm;
};

constexpr InstructionSet instruction_sets[] = {
    {"sse41", {}, "+sse4.1"},
    {"avx", {"sse41"}, "+avx"},
    {"fma", {"avx"}, "+fma"},
    {"f16c", {"avx"}, "+f16c"},
    {"avx2", {"avx", "fma", "f16c"}, "+avx2,+bmi,+bmi2,+lzcnt,+popcnt"},
    {"avxvnni", {"avx2"}, "+avxvnni"},
    {"avx512", {"avx2"}, "+avx512f,+avx512cd,+evex512"},
    {"avx512_knl", {"avx512"}, ""},
    {"avx512_skylake", {"avx512"}, "+avx512vl,+avx512bw,+avx512dq"},
    {"avx512_cannonlake", {"avx512_skylake"}, "+avx512ifma,+avx512vbmi"},
    {"avx512_zen4", {"avx512_cannonlake"}, "+avx512vnni,+avx512bf16,+avx512vbmi2,+avx512bitalg"},
    {"avx512_zen5", {"avx512_zen4", "avxvnni"}, ""},
    {"avx512_sapphirerapids", {"avx512_zen4", "avxvnni"}, ""},
};

bool is_among(std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

const InstructionSet* instruction_set(std::string_view feature) {
    const auto* found = std::ranges::find(instruction_sets, feature, &InstructionSet::feature);
    return found == std::end(instruction_sets) ? nullptr : found;
}

bool includes(std::string_view feature, std::string_view other) {
    const InstructionSet* set = instruction_set(feature);
    return feature == other ||
           (set && std::ranges::any_of(set->includes, [&](std::string_view part) { return includes(part, other); }));
}

bool is_feature(std::string_view word) {
    return std::ranges::find(target_features(), word, &TargetFeature::name) != target_features().end();
}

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

std::string unknown_word(std::string_view word, std::string_view text) {
    std::vector<std::string> known{"host"};
    known.insert(known.end(), std::begin(architectures), std::end(architectures));
    known.insert(known.end(), std::begin(systems), std::end(systems));
    for (const TargetFeature& feature : target_features()) {
        known.emplace_back(feature.name);
    }
    const std::optional<std::string> nearest = nearest_name(word, known);
    return fmt::format("'{}' in the target '{}' is no architecture, system or feature; {}", word, text,
                       nearest ? fmt::format("did you mean '{}'?", *nearest)
                               : "a target looks like 'host' or 'x86-64-linux-avx2'");
}

} // namespace

bool Target::implies(std::string_view feature) const {
    return std::ranges::any_of(features, [&](const std::string& named) { return includes(named, feature); });
}

bool Target::has_gpu_feature() const {
    return std::ranges::any_of(gpu_features, [&](std::string_view feature) { return has(feature); });
}

int Target::natural_vector_size(int element_bytes, bool is_float) const {
    int bytes = 16;
    if (arch == "x86" && implies(is_float ? "avx512" : "avx512_skylake")) {
        bytes = 64;
    } else if (arch == "x86" && implies(is_float ? "avx" : "avx2")) {
        bytes = 32;
    } else if (arch == "hexagon") {
        bytes = 128;
    }
    return bytes / element_bytes;
}

const Target& host_target() {
    static const Target host = detect_host();
    return host;
}

ParsedTarget parse_target(std::string_view text) {
    const Target& host = host_target();
    if (text.empty()) {
        return {.error = "the target is empty; a target looks like 'host' or 'x86-64-linux-avx2'"};
    }
    Target target;
    bool first = true;
    bool from_host = false;
    for (const auto piece : std::views::split(text, '-')) {
        const std::string word(piece.begin(), piece.end());
        bool repeated = false;
        if (word == "host" && first) {
            from_host = true;
            target.features = host.features;
        } else if (word == "32" || word == "64") {
            repeated = std::exchange(target.bits, std::stoi(word)) != 0;
        } else if (is_among(word, architectures)) {
            repeated = !std::exchange(target.arch, word).empty();
        } else if (is_among(word, systems)) {
            repeated = !std::exchange(target.os, word).empty();
        } else if (is_feature(word) || word.starts_with("tune_")) {
            target.features.insert(word);
        } else if (word == "host") {
            return {.error = fmt::format("'host' must come first in the target '{}'", text)};
        } else {
            return {.error = unknown_word(word, text)};
        }
        if (repeated) {
            return {.error = fmt::format("'{}' contradicts an earlier part of the target '{}'", word, text)};
        }
        first = false;
    }
    // As in Halide, features alone add to the host's.
    if (!from_host && target.arch.empty() && target.os.empty() && target.bits == 0) {
        target.features.insert(host.features.begin(), host.features.end());
    }
    target.arch = target.arch.empty() ? host.arch : target.arch;
    target.os = target.os.empty() ? host.os : target.os;
    target.bits = target.bits == 0 ? host.bits : target.bits;
    return {.target = target};
}

std::string to_string(const Target& target) {
    std::string text = fmt::format("{}-{}-{}", target.arch, target.bits, target.os);
    for (const std::string& feature : target.features) {
        text += "-" + feature;
    }
    return text;
}

std::optional<std::string> why_cannot_run(const Target& target, const Target& host) {
    const auto is_hexagon = [](const std::string& word) {
        return word.starts_with("hexagon") || word.starts_with("hvx");
    };
    if (const auto feature = std::ranges::find_if(target.features, is_hexagon);
        is_hexagon(target.arch) || feature != target.features.end()) {
        return fmt::format("Hexagon is not supported, and the target asks for it with '{}'",
                           is_hexagon(target.arch) ? target.arch : *feature);
    }
    if (target.arch != host.arch || target.bits != host.bits || target.os != host.os) {
        return fmt::format("code for {}-{}-{} cannot run on this machine, which is {}-{}-{}", target.arch, target.bits,
                           target.os, host.arch, host.bits, host.os);
    }
    for (const std::string& feature : target.features) {
        if (is_among(feature, gpu_features)) {
            return fmt::format("GPU targets such as '{}' are not supported yet", feature);
        }
    }
    for (const std::string& feature : target.features) {
        if (instruction_set(feature)) {
            if (!host.implies(feature)) {
                return fmt::format("the target needs '{}', which this machine's processor lacks", feature);
            }
        } else if (!is_among(feature, inert_features) && !feature.starts_with("tune_")) {
            return fmt::format("the target feature '{}' is not supported yet", feature);
        }
    }
    return std::nullopt;
}

std::string llvm_features(const Target& target) {
    std::string list;
    for (const InstructionSet& set : instruction_sets) {
        if (!set.llvm.empty() && target.implies(set.feature)) {
            list.append(list.empty() ? "" : ",").append(set.llvm);
        }
    }
    return list;
}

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

bool Target::runs_on_vulkan() const {
    return has("vulkan");
}

} // namespace lw
