#pragma once

#include "engine/base/device_api.h"

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lw {

using OptionValue = std::variant<bool, int64_t, std::string, std::vector<std::string>>;

/// One kind of the registry, with the options that were given for it. The others have their defaults.
struct TargetPart {
    /// `llvm`, `vulkan`, ...
    std::string kind;
    std::map<std::string, OptionValue, std::less<>> options;

    bool operator==(const TargetPart&) const = default;
};

/// A machine to compile for, as Halide's target strings describe one. Plain data.
struct Target {
    /// As spelt in a target string: `x86`, `arm`, ...
    std::string arch;
    int bits = 0;
    /// `linux`, `osx`, ...
    std::string os;
    /// As spelt in a target string: `avx2`, `fma`, `strict_float`, ...
    std::set<std::string, std::less<>> features;
    TargetPart host{.kind = "llvm"};
    /// Its kind is empty if there is no device.
    TargetPart device;

    /// The value of an option of the host's or the device's kind, or its default. The name must be in the registry.
    bool flag(std::string_view option) const;
    int64_t number(std::string_view option) const;
    std::string text(std::string_view option) const;
    std::vector<std::string> list(std::string_view option) const;
    /// The APIs that the features enable, first the one that Halide would choose.
    std::vector<DeviceApi> device_apis() const;
    /// Whether kernels run on Vulkan: it is the target's API, or stands in for another by `-run-on=vulkan`.
    bool runs_on_vulkan() const;

    /// Whether the feature was named, which is all that Halide's `has_feature` asks.
    bool has(std::string_view feature) const { return features.contains(feature); }
    /// Whether code may use the feature: it was named, or follows from one that was, as `avx` does from `avx2`.
    bool implies(std::string_view feature) const;
    bool has_gpu_feature() const;
    /// How many elements of this many bytes fill a vector register.
    int natural_vector_size(int element_bytes, bool is_float) const;

    bool operator==(const Target&) const = default;
};

struct TargetFeature {
    /// In a target string: `avx512_skylake`.
    std::string_view name;
    /// In source: `AVX512_Skylake`, as in `Target::AVX512_Skylake`.
    std::string_view enumerator;
};

/// Every feature that Halide 21 knows.
std::span<const TargetFeature> target_features();

/// This machine, with the features that its processor has.
const Target& host_target();

struct ParsedTarget {
    std::optional<Target> target;
    /// Without a target, what is wrong with the text.
    std::string error;
};

/// Reads `host`, `host-strict_float`, `x86-64-linux-avx2` and the like. What is left out is the host's.
ParsedTarget parse_target(std::string_view text);

/// The full spelling, which `parse_target` reads back: `x86-64-linux-avx-avx2-fma`.
std::string to_string(const Target& target);

/// Why code for the target cannot be compiled and run on `host`, or nothing if it can.
std::optional<std::string> why_cannot_run(const Target& target, const Target& host = host_target());

/// The instruction sets that code for the target may use, as LLVM spells them: `+avx2,+fma`.
std::string llvm_features(const Target& target);

} // namespace lw
