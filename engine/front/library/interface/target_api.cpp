// Target.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/older_spellings.h"
#include "engine/target/registry.h"

#include <algorithm>

namespace lw::front {
namespace {

/// An enumerator, and its word in a target string.
using Enumerator = std::pair<std::string_view, std::string_view>;

constexpr Enumerator arch_enumerators[] = {
    {"X86", "x86"},          {"ARM", "arm"},     {"Hexagon", "hexagon"},         {"POWERPC", "powerpc"},
    {"WebAssembly", "wasm"}, {"RISCV", "riscv"}, {"ArchUnknown", "arch_unknown"}};
constexpr Enumerator os_enumerators[] = {
    {"Linux", "linux"},         {"Windows", "windows"}, {"OSX", "osx"},
    {"Android", "android"},     {"IOS", "ios"},         {"QuRT", "qurt"},
    {"NoOS", "noos"},           {"Fuchsia", "fuchsia"}, {"WebAssemblyRuntime", "wasmrt"},
    {"OSUnknown", "os_unknown"}};

/// In the order of `tunings()`.
constexpr std::string_view processor_enumerators[] = {"ProcessorGeneric", "K8",     "K8_SSE3", "AMDFam10", "BtVer1",
                                                      "BdVer1",           "BdVer2", "BdVer3",  "BdVer4",   "BtVer2",
                                                      "ZnVer1",           "ZnVer2", "ZnVer3",  "ZnVer4",   "ZnVer5"};

/// Features that Halide has dropped. They are numbered after FeatureEnd, and no target has them.
constexpr std::string_view dropped_features[] = {"OpenGL", "OpenGLCompute",     "HVX_64", "HVX_shared_object", "Matlab",
                                                 "MinGW",  "DisableLLVMLoopOpt"};

constexpr std::pair<DeviceApi, std::string_view> api_features[] = {
    {DeviceApi::Cuda, "cuda"},     {DeviceApi::D3D12, "d3d12compute"}, {DeviceApi::Metal, "metal"},
    {DeviceApi::OpenCl, "opencl"}, {DeviceApi::Vulkan, "vulkan"},      {DeviceApi::WebGpu, "webgpu"}};

Value give_enum(const Call& c, std::string_view type, int64_t value) {
    return c.interpreter.make_number(type_named(type), {Type::index(), value}, c.span);
}

Value give_target(const Call& c, Target target) {
    Value result = c.interpreter.make(plain_type(Kind::Target), c.span);
    result->extra = std::move(target);
    return result;
}

Value current_target(Call& c) {
    return give_target(c, c.builder.request.target);
}

Value target_from_text(Call& c) {
    const ParsedTarget parsed = parse_halide_target(c.text(0));
    if (!parsed.target) {
        throw Rejection(c.args[0].span, "{}", parsed.error);
    }
    return give_target(c, *parsed.target);
}

/// That of the call's object, or else the generator's.
const Target& own_target(const Call& c) {
    if (c.self.object && (c.self.kind() == Kind::Target || c.self.kind() == Kind::GeneratorContext)) {
        return c.self->as<Target>();
    }
    return c.entry.owner == "Generator" ? c.builder.interface().running->target : c.builder.request.target;
}

Value target_built_for(Call& c) {
    if (c.entry.owner == "GeneratorContext" && c.entry.name == "get_target") {
        notice_renamed(c, "target");
    }
    return give_target(c, own_target(c));
}

std::string feature_numbered(int64_t number, Span span) {
    if (const int64_t dropped = number - std::ssize(target_features()) - 1;
        dropped >= 0 && dropped < std::ssize(dropped_features)) {
        return std::string(dropped_features[dropped]);
    }
    if (number < 0 || number >= std::ssize(target_features())) {
        throw Rejection(span, "this is no feature of a target");
    }
    return std::string(target_features()[number].name);
}

std::string feature_given(const Call& c) {
    return feature_numbered(c.integer(0), c.args[0].span);
}

/// `FeatureEnd` if there is none of that name.
Value give_feature(const Call& c, std::string_view name) {
    const std::span<const TargetFeature> all = target_features();
    return give_enum(c, "Feature", std::ranges::find(all, name, &TargetFeature::name) - all.begin());
}

Value vector_size(Call& c) {
    const Type type = c.has(0) ? c.type_at(0) : c.template_type();
    return c.give_int(own_target(c).natural_vector_size(type.bytes(), type.is_float()));
}

std::vector<std::string> features_given(const Call& c, size_t index) {
    const Value list = c.interpreter.convert(c.args[index], c.interpreter.types().vector_of(type_named("Feature")));
    std::vector<std::string> names;
    for (const Ref& feature : list->parts) {
        names.push_back(feature_numbered(feature->number.payload, c.args[index].span));
    }
    return names;
}

Value target_from_parts(Call& c) {
    const auto word = [&](std::span<const Enumerator> all, size_t argument) {
        return std::string(all[c.integer(argument)].second);
    };
    Target target{word(arch_enumerators, 1), static_cast<int>(c.integer(2)), word(os_enumerators, 0)};
    const bool is_tuned = c.has(3) && c.args[3]->type == type_named("Processor");
    if (is_tuned && c.integer(3) > 0 && c.integer(3) < std::ssize(tunings())) {
        target.features.emplace(tunings()[c.integer(3)]);
    }
    if (const size_t list = is_tuned ? 4 : 3; c.has(list)) {
        std::ranges::copy(features_given(c, list), std::inserter(target.features, target.features.end()));
    }
    if (c.has(5) && c.integer(5) != 0) {
        target.features.insert(fmt::format("vector_bits_{}", c.integer(5)));
    }
    return give_target(c, std::move(target));
}

Value change_features(Call& c) {
    Target target = own_target(c);
    for (const std::string& feature : features_given(c, 0)) {
        if (c.has(1) && c.integer(1) == 0) {
            target.features.erase(feature);
        } else {
            target.features.insert(feature);
        }
    }
    c.self->extra = std::move(target);
    return c.give_nothing();
}

bool has_large_buffers(const Target& target) {
    return target.bits == 64 && target.has("large_buffers");
}

Value supports_type(Call& c) {
    const Target& target = own_target(c);
    const Type type = c.type_at(0);
    const bool lacks_doubles = (target.has("opencl") && !target.has("cl_doubles")) ||
                               (target.has("vulkan") && !target.has("vk_float64")) || target.has("webgpu");
    const bool lacks_longs = (target.has("vulkan") && !target.has("vk_int64")) || target.has("webgpu");
    const bool lacks_either = target.has("metal") || target.has("d3d12compute");
    return c.give_bool(type.bits < 64 || !(lacks_either || (type.is_float() ? lacks_doubles : lacks_longs)));
}

DeviceApi api_at(const Call& c, size_t index) {
    return static_cast<DeviceApi>(c.integer(index));
}

std::string_view feature_of_api(DeviceApi api) {
    const auto* found = std::ranges::find(api_features, api, &std::pair<DeviceApi, std::string_view>::first);
    return found == std::end(api_features) ? "" : found->second;
}

DeviceApi default_api(const Target& target) {
    return target.has_gpu_feature() ? target.device_apis().front() : DeviceApi::Host;
}

Value device_supports_type(Call& c) {
    const Target& target = own_target(c);
    const Type type = c.type_at(0);
    switch (api_at(c, 1) == DeviceApi::DefaultGpu ? default_api(target) : api_at(c, 1)) {
    case DeviceApi::Metal:
    case DeviceApi::D3D12:
    case DeviceApi::WebGpu:
        return c.give_bool(type.bits < 64);
    case DeviceApi::OpenCl:
        return c.give_bool(type.bits < 64 || !type.is_float() || target.has("cl_doubles"));
    case DeviceApi::Vulkan:
        return c.give_bool(type.bits == 32 || type.is_bool() ||
                           target.has(fmt::format("vk_{}{}", type.is_float() ? "float" : "int", type.bits)));
    default:
        return c.give_bool(true);
    }
}

Value processor_value(Call& c) {
    if (c.entry.name != "processor_tune") {
        return give_enum(c, "Processor",
                         std::ranges::find(processor_enumerators, c.entry.name) - std::begin(processor_enumerators));
    }
    const auto found = std::ranges::find_if(tunings(), [&](std::string_view word) { return own_target(c).has(word); });
    return give_enum(c, "Processor", found == tunings().end() ? 0 : found - tunings().begin());
}

/// The least number that follows `prefix` in the name of a feature, as the 61 of `cuda_capability_61`.
std::optional<int> least_version(const Target& target, std::string_view prefix) {
    // The features are in alphabetical order, and all versions have two digits but for `armv8a`.
    const auto found = target.features.lower_bound(prefix);
    return found != target.features.end() && found->starts_with(prefix)
               ? std::optional(std::stoi(found->substr(prefix.size())))
               : std::nullopt;
}

Value cuda_version(Call& c) {
    return c.give_int(own_target(c).has("cuda") ? least_version(own_target(c), "cuda_capability_").value_or(20) : -1);
}

Value vulkan_version(Call& c) {
    return c.give_int(own_target(c).has("vulkan") ? least_version(own_target(c), "vk_v").value_or(10) : -1);
}

Value arm_version(Call& c) {
    const Target& target = own_target(c);
    const std::optional<int> minor = target.has("armv8a") ? 0 : least_version(target, "armv8");
    return c.give_int(minor ? 80 + *minor : -1);
}

Value change_feature(Call& c) {
    Target target = own_target(c);
    if (c.entry.name == "without_feature" || (c.has(1) && c.integer(1) == 0)) {
        target.features.erase(feature_given(c));
    } else {
        target.features.insert(feature_given(c));
    }
    if (c.entry.name == "set_feature") {
        c.self->extra = std::move(target);
        return c.give_nothing();
    }
    return give_target(c, std::move(target));
}

Value count_features(Call& c) {
    const std::vector<std::string> names = features_given(c, 0);
    const auto present = std::ranges::count_if(names, [&](const std::string& name) { return own_target(c).has(name); });
    return c.give_bool(c.entry.name == "features_any_of" ? present > 0 : present == std::ssize(names));
}

/// The enumerator of the row's own name, or the one for the target's word.
Value enumerator_value(const Call& c, std::string_view type, std::span<const Enumerator> all, std::string_view word) {
    const auto matches = [&](const Enumerator& known) { return known.first == c.entry.name || known.second == word; };
    return give_enum(c, type, std::ranges::find_if(all, matches) - all.begin());
}

Value arch_value(Call& c) {
    return enumerator_value(c, "Arch", arch_enumerators, c.entry.name == "arch" ? own_target(c).arch : "");
}

Value os_value(Call& c) {
    return enumerator_value(c, "OS", os_enumerators, c.entry.name == "os" ? own_target(c).os : "");
}

Value feature_value(Call& c) {
    const std::span<const TargetFeature> all = target_features();
    return give_enum(c, "Feature", std::ranges::find(all, c.entry.name, &TargetFeature::enumerator) - all.begin());
}

Value dropped_feature_value(Call& c) {
    c.builder.warn({Severity::Notice, c.name_span,
                    fmt::format("'{}' is from an older Halide; today no target has this feature", c.entry.name)});
    const auto position = std::ranges::find(dropped_features, c.entry.name) - std::begin(dropped_features);
    return give_enum(c, "Feature", std::ssize(target_features()) + 1 + position);
}

Value set_target_field(Call& c) {
    Target target = own_target(c);
    const std::string& field = c.text(0);
    if (field == "bits") {
        target.bits = static_cast<int>(c.interpreter.to_integer(c.args[1]));
    } else if (field == "os") {
        target.os = os_enumerators[c.interpreter.convert(c.args[1], type_named("OS"))->number.payload].second;
    } else if (field == "arch") {
        target.arch = arch_enumerators[c.interpreter.convert(c.args[1], type_named("Arch"))->number.payload].second;
    } else {
        throw unsupported(c.name_span, fmt::format("assigning to a Target's '{}'", field));
    }
    c.interpreter.assign(c.self, give_target(c, std::move(target)), c.span);
    return c.args[1];
}

/// `target_bits` and its kin: Exprs, but constant ones, since each revision is read for one target.
Value target_property(Call& c) {
    const Writer writer = c.builder.writer(c.span);
    const Target& target = own_target(c);
    if (c.entry.name == "target_bits") {
        return c.give(writer.number(Type::index(), target.bits));
    }
    if (c.entry.name == "target_natural_vector_size") {
        return c.give(writer.constant(vector_size(c)->number));
    }
    const bool holds = c.entry.name == "target_arch_is" ? arch_enumerators[c.integer(0)].second == target.arch
                       : c.entry.name == "target_os_is" ? os_enumerators[c.integer(0)].second == target.os
                                                        : target.has(feature_given(c));
    return c.give(writer.number(Type::boolean(), holds ? 1 : 0));
}

constexpr std::string_view lanes_help = "How many values of the type fill a vector register.";

constexpr ApiEntry target_rows[] = {
    {"", "Target", "", "A machine to compile for.", nullptr, type_of_that_name},
    {"Target", "Target", "(string text)", "From a string such as \"host\".", target_from_text},
    {"Target", "Target", "(OS os, Arch arch, int bits, any features = none)", "From its parts.", target_from_parts},
    {"Target", "Target", "(OS os, Arch arch, int bits, Processor tune, any features = none, int vector_bits = 0)",
     "From its parts, with a processor to tune for.", target_from_parts},
    {"Target", "Target", "()", "One of which nothing is known.",
     [](Call& c) { return give_target(c, {"arch_unknown", 0, "os_unknown"}); }},
    {"Target", "validate_target_string", "static (string text)", "Whether the text is that of a target.",
     [](Call& c) { return c.give_bool(parse_halide_target(c.text(0)).target.has_value()); }},
    {"Target", "feature_to_name", "static (Feature feature)", "The feature's word in a target string.",
     [](Call& c) { return c.give(feature_given(c)); }},
    {"Target", "feature_from_name", "static (string name)", "The feature of that word, or else FeatureEnd.",
     [](Call& c) { return give_feature(c, c.text(0)); }},
    {"Target", "FeatureEnd", "", "No feature.", feature_value},
    {"", "target_feature_for_device_api", "(DeviceAPI api)", "The feature that enables the API, or else FeatureEnd.",
     [](Call& c) { return give_feature(c, feature_of_api(api_at(c, 0))); }},
    {"GeneratorContext", "target", "()", "Its target.", target_built_for},
    {"GeneratorContext", "get_target", "()", "The older spelling of target().", target_built_for},
    {"", "get_host_target", "()", "This machine.", [](Call& c) { return give_target(c, host_target()); }},
    {"", "get_target_from_environment", "()", "The target that is chosen.", current_target},
    {"", "get_jit_target_from_environment", "()", "The target that is chosen.", current_target},
    {"", "target_arch_is", "(Arch arch)", "Whether the target has this architecture, as an Expr.", target_property},
    {"", "target_os_is", "(OS os)", "Whether the target has this system, as an Expr.", target_property},
    {"", "target_has_feature", "(Feature feature)", "Whether the target has this feature, as an Expr.",
     target_property},
    {"", "target_bits", "()", "The target's 32 or 64, as an Expr.", target_property},
    {"", "target_natural_vector_size", "<T>()", lanes_help, target_property},
    {"", "target_natural_vector_size", "(Type type)", lanes_help, target_property},
    {"Generator", "get_target", "()", "The target that it is built for.", target_built_for},
    {"Generator", "target", "", "The target that it is built for.", target_built_for},
    {"Generator", "natural_vector_size", "<T>()", lanes_help, vector_size},
    {"Generator", "natural_vector_size", "(Type type)", lanes_help, vector_size},
    {"Target", "natural_vector_size", "<T>()", lanes_help, vector_size},
    {"Target", "natural_vector_size", "(Type type)", lanes_help, vector_size},
    {"Target", "value", "()", "Itself, since a generator's `target` is a GeneratorParam.",
     [](Call& c) { return c.self; }},
    {"Target", "has_gpu_feature", "()", "Whether it names a GPU.",
     [](Call& c) { return c.give_bool(own_target(c).has_gpu_feature()); }},
    {"Target", "has_feature", "(Feature feature)", "Whether it has a feature, such as Target::AVX2.",
     [](Call& c) { return c.give_bool(own_target(c).has(feature_given(c))); }},
    {"Target", "features_any_of", "(any features)", "Whether it has one of a list of features.", count_features},
    {"Target", "features_all_of", "(any features)", "Whether it has all of a list of features.", count_features},
    {"Target", "with_feature", "(Feature feature)", "A copy that has the feature.", change_feature},
    {"Target", "without_feature", "(Feature feature)", "A copy that lacks the feature.", change_feature},
    {"Target", "set_feature", "(Feature feature, bool value = true)", "Adds or removes a feature.", change_feature},
    {"Target", "set_features", "(any features, bool value = true)", "Adds or removes a list of features.",
     change_features},
    {"Target", "has_unknowns", "()", "Whether its architecture, bits or system are not known.",
     [](Call& c) {
         const Target& target = own_target(c);
         return c.give_bool(target.bits == 0 || target.arch == "arch_unknown" || target.os == "os_unknown");
     }},
    {"Target", "has_large_buffers", "()", "Whether a buffer may hold more than 2 GiB.",
     [](Call& c) { return c.give_bool(has_large_buffers(own_target(c))); }},
    {"Target", "maximum_buffer_size", "()", "How many bytes a buffer may hold.",
     [](Call& c) {
         return c.give(Scalar{Type::signed_int(64), has_large_buffers(own_target(c)) ? INT64_MAX : INT32_MAX});
     }},
    {"Target", "supports_type", "(Type type)", "Whether all its devices compute in this type.", supports_type},
    {"Target", "supports_type", "(Type type, DeviceAPI api)", "Whether this device computes in the type.",
     device_supports_type},
    {"Target", "supported", "()", "Whether code can be generated for it.",
     [](Call& c) { return c.give_bool(own_target(c).arch != "arch_unknown" && own_target(c).arch != "hexagon"); }},
    {"Target", "processor_tune", "field", "The processor that it is tuned for, such as Target::ZnVer3.",
     processor_value},
    {"Target", "get_cuda_capability_lower_bound", "()", "The least CUDA capability that it names, or -1 without CUDA.",
     cuda_version},
    {"Target", "get_vulkan_capability_lower_bound", "()", "The least Vulkan version that it names, or -1.",
     vulkan_version},
    {"Target", "get_arm_v8_lower_bound", "()", "The least ARMv8 version that it names, as 82 for 8.2, or -1.",
     arm_version},
    {"Target", "vector_bits", "field", "The width of its scalable vectors, or 0 if none is stated.",
     [](Call& c) { return c.give_int(vector_bits(own_target(c))); }},
    {"Target", "to_string", "()", "Its full spelling.", [](Call& c) { return c.give(halide_string(own_target(c))); }},
    {"Target", "arch", "field", "Its architecture, such as Target::X86.", arch_value},
    {"Target", "os", "field", "Its system, such as Target::Linux.", os_value},
    {"Target", "__set", "(string field, any value)", "", set_target_field},
    {"Target", "bits", "field", "32 or 64.", [](Call& c) { return c.give_int(own_target(c).bits); }},
    {"Target", "Feature", "", "Something that a target may have, such as Target::AVX2.", nullptr, type_of_that_name},
    {"Target", "Arch", "", "An architecture, such as Target::X86.", nullptr, type_of_that_name},
    {"Target", "Processor", "", "A processor to tune for, such as Target::ZnVer3.", nullptr, type_of_that_name},
    {"Target", "OS", "", "An operating system, such as Target::Linux.", nullptr, type_of_that_name},
};

} // namespace

ApiRows target_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(target_rows), std::end(target_rows));
        for (const TargetFeature& feature : target_features()) {
            all.push_back({"Target", feature.enumerator, "", "A feature that a target may have.", feature_value});
        }
        for (const std::string_view feature : dropped_features) {
            all.push_back({"Target", feature, "", "An older feature, which no target has.", dropped_feature_value});
        }
        for (const Enumerator& arch : arch_enumerators) {
            all.push_back({"Target", arch.first, "", "An architecture.", arch_value});
        }
        for (const Enumerator& os : os_enumerators) {
            all.push_back({"Target", os.first, "", "An operating system.", os_value});
        }
        for (const std::string_view processor : processor_enumerators) {
            all.push_back({"Target", processor, "", "A processor to tune for.", processor_value});
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
