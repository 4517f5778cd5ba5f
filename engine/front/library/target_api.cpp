// Target.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

/// An enumerator, and its word in a target string.
using Enumerator = std::pair<std::string_view, std::string_view>;

constexpr Enumerator arch_enumerators[] = {{"X86", "x86"},         {"ARM", "arm"},          {"Hexagon", "hexagon"},
                                           {"POWERPC", "powerpc"}, {"WebAssembly", "wasm"}, {"RISCV", "riscv"}};
constexpr Enumerator os_enumerators[] = {
    {"Linux", "linux"}, {"Windows", "windows"}, {"OSX", "osx"},         {"Android", "android"},          {"IOS", "ios"},
    {"QuRT", "qurt"},   {"NoOS", "noos"},       {"Fuchsia", "fuchsia"}, {"WebAssemblyRuntime", "wasmrt"}};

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
    const ParsedTarget parsed = parse_target(c.text(0));
    if (!parsed.target) {
        throw Rejection(c.args[0].span, "{}", parsed.error);
    }
    return give_target(c, *parsed.target);
}

/// That of the call's object, or else the generator's.
const Target& own_target(const Call& c) {
    return c.self.object && c.self.kind() == Kind::Target ? c.self->as<Target>() : c.builder.request.target;
}

std::string feature_given(const Call& c) {
    return std::string(target_features()[c.integer(0)].name);
}

Value vector_size(Call& c) {
    const Type type = c.has(0) ? c.type_at(0) : c.template_type();
    return c.give_int(own_target(c).natural_vector_size(type.bytes(), type.is_float()));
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
    const Value list = c.interpreter.convert(c.args[0], c.interpreter.types().vector_of(type_named("Feature")));
    const auto present = std::ranges::count_if(list->parts, [&](const Ref& feature) {
        return own_target(c).has(target_features()[feature->number.payload].name);
    });
    return c.give_bool(c.entry.name == "features_any_of" ? present > 0 : present == std::ssize(list->parts));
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

constexpr std::string_view lanes_help = "How many values of the type fill a vector register.";

constexpr ApiEntry target_rows[] = {
    {"", "Target", "", "A machine to compile for.", nullptr, type_of_that_name},
    {"Target", "Target", "(string text)", "From a string such as \"host\".", target_from_text},
    {"", "get_host_target", "()", "This machine.", [](Call& c) { return give_target(c, host_target()); }},
    {"", "get_target_from_environment", "()", "The target that is chosen.", current_target},
    {"", "get_jit_target_from_environment", "()", "The target that is chosen.", current_target},
    {"Generator", "get_target", "()", "The target that is chosen.", current_target},
    {"Generator", "target", "", "The target that is chosen.", current_target},
    {"Generator", "natural_vector_size", "<T>()", lanes_help, vector_size},
    {"Generator", "natural_vector_size", "(Type type)", lanes_help, vector_size},
    {"Target", "natural_vector_size", "<T>()", lanes_help, vector_size},
    {"Target", "natural_vector_size", "(Type type)", lanes_help, vector_size},
    {"Target", "value", "()", "", [](Call& c) { return c.self; }},
    {"Target", "has_gpu_feature", "()", "Whether it names a GPU.",
     [](Call& c) { return c.give_bool(own_target(c).has_gpu_feature()); }},
    {"Target", "has_feature", "(Feature feature)", "Whether it has a feature, such as Target::AVX2.",
     [](Call& c) { return c.give_bool(own_target(c).has(feature_given(c))); }},
    {"Target", "features_any_of", "(any features)", "Whether it has one of a list of features.", count_features},
    {"Target", "features_all_of", "(any features)", "Whether it has all of a list of features.", count_features},
    {"Target", "with_feature", "(Feature feature)", "A copy that has the feature.", change_feature},
    {"Target", "without_feature", "(Feature feature)", "A copy that lacks the feature.", change_feature},
    {"Target", "set_feature", "(Feature feature, bool value = true)", "Adds or removes a feature.", change_feature},
    {"Target", "to_string", "()", "Its full spelling.", [](Call& c) { return c.give(to_string(own_target(c))); }},
    {"Target", "arch", "field", "Its architecture, such as Target::X86.", arch_value},
    {"Target", "os", "field", "Its system, such as Target::Linux.", os_value},
    {"Target", "bits", "field", "32 or 64.", [](Call& c) { return c.give_int(own_target(c).bits); }},
    {"Target", "Feature", "", "", nullptr, type_of_that_name},
    {"Target", "Arch", "", "", nullptr, type_of_that_name},
    {"Target", "OS", "", "", nullptr, type_of_that_name},
};

} // namespace

ApiRows target_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(target_rows), std::end(target_rows));
        for (const TargetFeature& feature : target_features()) {
            all.push_back({"Target", feature.enumerator, "", "A feature that a target may have.", feature_value});
        }
        for (const Enumerator& arch : arch_enumerators) {
            all.push_back({"Target", arch.first, "", "An architecture.", arch_value});
        }
        for (const Enumerator& os : os_enumerators) {
            all.push_back({"Target", os.first, "", "An operating system.", os_value});
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
