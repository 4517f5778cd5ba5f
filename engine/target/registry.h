#pragma once

// The kinds of target, their options and Halide's features: all that `--target`, `loopwright targets` and the window's
// editor know of them.

#include "engine/target/target.h"

namespace lw {

enum class DeviceType : uint8_t { Cpu, Gpu };

/// The value of a Flag is a bool, of a Number an int64_t, of a Text or Choice a string, and of a List strings.
enum class OptionType : uint8_t { Flag, Number, Text, Choice, List };

struct TargetOption {
    std::string_view name;
    OptionType type = OptionType::Text;
    OptionValue default_value;
    std::string_view help;
    /// Of a Number. Its default is permitted too, and if it lies outside, stands for "automatic".
    int64_t least = 0;
    int64_t most = 0;
    bool is_power_of_two = false;
    /// Of a Choice, besides its default.
    std::vector<std::string_view> choices;
};

struct TargetKind {
    std::string_view name;
    /// A target has one kind for the CPU, its host, and at most one for a GPU, its device.
    DeviceType device_type = DeviceType::Cpu;
    std::string_view help;
    /// The feature that a file sees, for a GPU kind.
    std::string_view feature;
    /// Whether its own code is run. The others select the file's branch and show it.
    bool runs = false;
    std::vector<TargetOption> options;
};

std::span<const TargetKind> target_kinds();
/// Null if there is none of that name.
const TargetKind* find_kind(std::string_view name);
/// Among the options of the target's two kinds. Null if there is none of that name.
const TargetOption* find_option(const Target& target, std::string_view name);

std::string_view to_string(DeviceType type);
std::string_view to_string(OptionType type);
/// As `set_option` reads it: `true`, `4`, `haswell`, `+avx2,-fma`.
std::string to_string(const OptionValue& value);
/// For people: `0 to 3`, `soft or hard`.
std::string permitted_values(const TargetOption& option);

/// The value that was given, or else the default.
OptionValue option_value(const Target& target, std::string_view name);
/// What the option can be for this target's architecture: processors for `mcpu`, attributes without a sign for
/// `mattr`, and choices. Empty if the values are not a list, or the option does not apply to the architecture.
std::vector<std::string> option_choices(const Target& target, std::string_view name);

// These three keep the architecture, the features and the options in agreement. If one refuses, it leaves the target as
// it was, and gives the reason with the nearest valid word.

/// An empty text restores the default.
std::optional<std::string> set_option(Target& target, std::string_view name, std::string_view text);
/// Replaces the host's or the device's kind, and keeps the options that the new one has too. An empty name removes the
/// device.
std::optional<std::string> set_kind(Target& target, std::string_view name);
std::optional<std::string> set_feature(Target& target, std::string_view name, bool present);

enum class FeatureSupport : uint8_t {
    Honoured,
    /// It concerns Halide's runtime or its output files. A file can ask for it, and nothing else changes.
    Inert,
    /// A file can ask for it, but a target that has it is not run.
    Unsupported,
};

struct FeatureInfo {
    /// In a target string, and in source.
    std::string_view name;
    std::string_view enumerator;
    /// The architecture or GPU feature that it belongs to: `x86`, `vulkan`. Empty if it is for any target.
    std::string_view group;
    FeatureSupport support = FeatureSupport::Honoured;
    std::string_view help;
};

/// In the order of `target_features()`.
std::span<const FeatureInfo> feature_table();
/// Null if there is none of that name.
const FeatureInfo* find_feature(std::string_view name);
std::string_view to_string(FeatureSupport support);

/// Halide's `tune_znver3` and the like, in the order of `Target::Processor`. A target keeps one among its features.
std::span<const std::string_view> tunings();
/// The N of Halide's `vector_bits_N`, which a target keeps among its features too, or 0.
int vector_bits(const Target& target);

/// Reads only what Halide reads: no kinds, options or JSON.
ParsedTarget parse_halide_target(std::string_view text);
/// Without the options, as Halide's `Target::to_string` gives it.
std::string halide_string(const Target& target);
/// As one would type it on this machine, and `parse_target` reads it back: `host-vulkan -num-cores=1`.
std::string short_string(const Target& target);

/// Names the first feature that we know and cannot honour, or gives nothing.
std::optional<std::string> unsupported_feature(const Target& target);
/// Why there is no LLVM or assembly listing for the target, or nothing if there is. It need not be able to run.
std::optional<std::string> why_cannot_list(const Target& target);

} // namespace lw
