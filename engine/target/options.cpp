// Changing a target so that its kinds, options, machine and features agree.

#include "engine/base/diagnostics.h"
#include "engine/target/processors.h"
#include "engine/target/words.h"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>
#include <functional>

namespace lw {
namespace {

struct LlvmArchitecture {
    std::string_view name;
    std::string_view arch;
    int bits;
};

/// The first words of triples, and the values of `march`.
constexpr LlvmArchitecture llvm_architectures[] = {
    {"x86_64", "x86", 64},    {"x86-64", "x86", 64},      {"amd64", "x86", 64},          {"x86", "x86", 32},
    {"i386", "x86", 32},      {"i686", "x86", 32},        {"aarch64", "arm", 64},        {"arm64", "arm", 64},
    {"arm", "arm", 32},       {"armv6", "arm", 32},       {"armv7", "arm", 32},          {"armv7a", "arm", 32},
    {"armv7l", "arm", 32},    {"armv7s", "arm", 32},      {"armv8a", "arm", 32},         {"thumbv7", "arm", 32},
    {"thumbv7em", "arm", 32}, {"riscv64", "riscv", 64},   {"riscv32", "riscv", 32},      {"wasm32", "wasm", 32},
    {"wasm64", "wasm", 64},   {"ppc64le", "powerpc", 64}, {"powerpc64le", "powerpc", 64}};

/// How the other words of a triple begin, without their versions, and the system that each stands for, if any.
constexpr std::pair<std::string_view, std::string_view> triple_words[] = {{"android", "android"},
                                                                          {"linux", "linux"},
                                                                          {"windows", "windows"},
                                                                          {"mingw", "windows"},
                                                                          {"darwin", "osx"},
                                                                          {"macos", "osx"},
                                                                          {"ios", "ios"},
                                                                          {"fuchsia", "fuchsia"},
                                                                          {"wasi", "wasmrt"},
                                                                          {"emscripten", "wasmrt"},
                                                                          {"none", ""},
                                                                          {"unknown", ""},
                                                                          {"pc", ""},
                                                                          {"apple", ""},
                                                                          {"w64", ""},
                                                                          {"redhat", ""},
                                                                          {"suse", ""},
                                                                          {"alpine", ""},
                                                                          {"gnu", ""},
                                                                          {"musl", ""},
                                                                          {"msvc", ""},
                                                                          {"eabi", ""},
                                                                          {"elf", ""},
                                                                          {"simulator", ""}};

/// With these, x86 code could not call the runtime or the C library, or be called by them.
constexpr std::string_view reserved_attributes[] = {"16bit-mode", "32bit-mode", "64bit-mode", "soft-float",
                                                    "retpoline-external-thunk"};

template <typename Rows, typename Name>
std::vector<std::string> names_in(const Rows& rows, Name name) {
    std::vector<std::string> names;
    names.reserve(std::size(rows));
    for (const auto& row : rows) {
        names.emplace_back(std::invoke(name, row));
    }
    return names;
}

[[noreturn]] void refuse_option(const Target& target, const std::string& name) {
    std::vector<std::string> own;
    std::vector<std::string_view> owners;
    for (const TargetKind& kind : target_kinds()) {
        const std::vector<std::string> names = names_in(kind.options, &TargetOption::name);
        if (kind.name == target.host.kind || kind.name == target.device.kind) {
            own.insert(own.end(), names.begin(), names.end());
        } else if (is_among(name, names)) {
            owners.push_back(kind.name);
        }
    }
    const std::string kinds = target.host.kind + (target.device.kind.empty() ? "" : " or " + target.device.kind);
    if (!owners.empty()) {
        throw BadTarget("'{}' is no option of {}, but of {}", name, kinds, fmt::join(owners, ", "));
    }
    throw BadTarget("'{}' is no option of {}; {}", name, kinds, suggestion(name, own));
}

int64_t read_number(const TargetOption& option, const std::string& text) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw BadTarget("-{} takes {}, not '{}'", option.name, permitted_values(option), text);
    }
    int64_t nearest = std::clamp(value, option.least, option.most);
    if (option.is_power_of_two) {
        const auto below = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(nearest)));
        nearest = nearest - below < 2 * below - nearest ? below : 2 * below;
    }
    if (value != nearest && OptionValue(value) != option.default_value) {
        throw BadTarget("-{} takes {}, not {}; the nearest is {}", option.name, permitted_values(option), value,
                        nearest);
    }
    return value;
}

OptionValue read_value(const TargetOption& option, const std::string& text) {
    switch (option.type) {
    case OptionType::Flag:
        if (text != "true" && text != "false" && text != "1" && text != "0") {
            throw BadTarget("-{} takes true or false, not '{}'", option.name, text);
        }
        return text == "true" || text == "1";
    case OptionType::Number:
        return read_number(option, text);
    case OptionType::List:
        return split_words(text, ',');
    case OptionType::Choice:
        if (!is_among(text, option.choices)) {
            throw BadTarget("'{}' is no value of -{}; {}", text, option.name,
                            suggestion(text, names_in(option.choices, std::identity())));
        }
        return text;
    default:
        return text;
    }
}

std::string system_of_triple(const std::string& triple, std::string_view arch) {
    const std::vector<std::string> words = split_words(triple, '-');
    const auto* first = std::end(triple_words);
    for (const std::string& word : std::span(words).subspan(1)) {
        const auto* row = std::ranges::find_if(triple_words, [&](auto known) { return word.starts_with(known.first); });
        if (row == std::end(triple_words) || word.ends_with("x32") || word.ends_with("ilp32")) {
            throw BadTarget("'{}' in the triple '{}' is no known vendor, system or environment; {}", word, triple,
                            suggestion(word, names_in(triple_words, [](auto known) { return known.first; })));
        }
        first = std::min(first, row);
    }
    const bool is_bare = first == std::end(triple_words) || first->second.empty();
    return std::string(!is_bare ? first->second : arch == "wasm" ? "wasmrt" : "noos");
}

const LlvmArchitecture& architecture_named(const std::string& name) {
    const auto* found = std::ranges::find(llvm_architectures, name, &LlvmArchitecture::name);
    if (found == std::end(llvm_architectures)) {
        throw BadTarget("a triple begins with an architecture, and '{}' is none; {}", name,
                        suggestion(name, names_in(llvm_architectures, &LlvmArchitecture::name)));
    }
    return *found;
}

void drop_instruction_sets(Target& target) {
    std::erase_if(target.features, [](const std::string& feature) { return is_instruction_set(feature); });
}

void check_choice(const Target& target, std::string_view option, const std::string& value, std::string_view what) {
    const std::vector<std::string> choices = option_choices(target, option);
    if (choices.empty()) {
        throw BadTarget("-{} does not apply to {}", option, machine_name(target));
    }
    if (!is_among(value, choices)) {
        const std::string advice = fmt::format("'loopwright targets --target {}' lists them", machine_name(target));
        throw BadTarget("-{}: '{}' is no {} of {}; {}", option, value, what, machine_name(target),
                        suggestion(value, choices, choices.size() > 8 ? advice : ""));
    }
}

/// LLVM would end the process, or ignore the option with a line on standard error.
void check_attributes(const Target& target) {
    const std::set<std::string> enabled = processor_catalogue().enabled(llvm_machine(target));
    const std::string abi = target.text("mabi");
    std::vector<std::string> needed;
    if (target.arch == "x86" && target.bits == 64) {
        needed = {"64bit", "sse2"};
    } else if (target.arch == "riscv") {
        needed = {fmt::format("{}bit", target.bits)};
        if (abi.ends_with('f') || abi.ends_with('d')) {
            needed.emplace_back(1, abi.back());
        }
    }
    for (const std::string& attribute : needed) {
        if (!enabled.contains(attribute)) {
            throw BadTarget("code for {}{} needs the attribute '{}', which -mcpu and -mattr leave out",
                            machine_name(target), abi.empty() ? "" : " with -mabi=" + abi, attribute);
        }
    }
}

void settle_instruction_sets(Target& target) {
    const std::string processor = target.text("mcpu");
    const std::vector<std::string> attributes = target.list("mattr");
    if (processor.empty() && attributes.empty()) {
        return;
    }
    if (!processor.empty()) {
        check_choice(target, "mcpu", processor, "processor");
        drop_instruction_sets(target);
    }
    for (const std::string& attribute : attributes) {
        if (!attribute.starts_with('+') && !attribute.starts_with('-')) {
            throw BadTarget("-mattr: '{0}' needs a sign: write '+{0}' or '-{0}'", attribute);
        }
        check_choice(target, "mattr", attribute.substr(1), "attribute");
    }
    check_attributes(target);
    // An attribute makes a feature, and that may bring others: `+avx2` makes `avx2`, which has `fma`.
    for (int round = 0; round < 3; ++round) {
        auto sets = instruction_sets_of(target);
        drop_instruction_sets(target);
        target.features.merge(sets);
    }
}

/// Keeps the options that the new kind has too.
void change_kind(TargetPart& part, const TargetKind* kind) {
    const std::vector<std::string> names =
        kind ? names_in(kind->options, &TargetOption::name) : std::vector<std::string>();
    std::erase_if(part.options, [&](const auto& option) { return !is_among(option.first, names); });
    part.kind = kind ? kind->name : "";
}

/// The device is that of the API which Halide would choose.
void settle_device(Target& target) {
    const std::vector<DeviceApi> apis = target.device_apis();
    const auto fits = [&](const TargetKind& kind) {
        return !apis.empty() && !kind.feature.empty() &&
               Target{.features = {std::string(kind.feature)}}.device_apis().front() == apis.front();
    };
    if (const TargetKind* present = find_kind(target.device.kind); present == nullptr || !fits(*present)) {
        const auto found = std::ranges::find_if(target_kinds(), fits);
        change_kind(target.device, found == target_kinds().end() ? nullptr : &*found);
    }
}

/// So that equal targets are spelt alike.
void drop_defaults(Target& target) {
    for (TargetPart Target::* part : {&Target::host, &Target::device}) {
        for (const auto& [name, value] : TargetPart(target.*part).options) {
            Target without = target;
            (without.*part).options.erase(name);
            if (option_value(without, name) == value) {
                target = std::move(without);
            }
        }
    }
}

/// Undoes what options did to a target that began as `host`, so that a changed option starts from this machine again.
Target before_options(const Target& target) {
    Target start = target;
    if (!target.text("mfloat-abi").empty()) {
        start.features.erase("soft_float_abi");
    }
    Target from_host = start;
    drop_instruction_sets(from_host);
    from_host.features.insert(host_target().features.begin(), host_target().features.end());
    from_host.arch = host_target().arch;
    from_host.bits = host_target().bits;
    from_host.os = host_target().os;
    try {
        Target replayed = from_host;
        settle_machine(replayed);
        settle_features(replayed);
        return replayed == target ? from_host : start;
    } catch (const BadTarget&) {
        return start;
    }
}

std::optional<std::string> try_change(Target& target, Target changed, const std::function<void(Target&)>& change) {
    try {
        change(changed);
        settle_machine(changed);
        settle_features(changed);
    } catch (const BadTarget& refusal) {
        return refusal.what();
    }
    target = std::move(changed);
    return std::nullopt;
}

} // namespace

std::string suggestion(std::string_view word, const std::vector<std::string>& known, std::string_view otherwise) {
    if (const std::optional<std::string> nearest = nearest_name(word, known)) {
        return fmt::format("did you mean '{}'?", *nearest);
    }
    return otherwise.empty() ? fmt::format("choose from {}", fmt::join(known, ", ")) : std::string(otherwise);
}

std::vector<std::string> option_choices(const Target& target, std::string_view name) {
    using Names = std::vector<std::string>;
    const bool is_wide = target.bits == 64;
    if (name == "mcpu" || name == "mattr") {
        const std::string triple = llvm_machine(target).triple;
        const ProcessorCatalogue& catalogue = processor_catalogue();
        Names names = name == "mcpu" ? catalogue.processors(triple) : catalogue.attributes(triple);
        if (name == "mcpu" && target.arch == host_target().arch) {
            names.insert(names.begin(), "native");
        }
        std::erase_if(names,
                      [&](const auto& word) { return target.arch == "x86" && is_among(word, reserved_attributes); });
        return names;
    }
    if (name == "mabi") {
        return target.arch == "arm"     ? Names{"aapcs", is_wide ? "darwinpcs" : "apcs-gnu"}
               : target.arch != "riscv" ? Names{}
               : is_wide                ? Names{"lp64", "lp64f", "lp64d"}
                                        : Names{"ilp32", "ilp32f", "ilp32d"};
    }
    const TargetOption* option = find_option(target, name);
    const bool applies = option != nullptr && (name != "mfloat-abi" || (target.arch == "arm" && !is_wide));
    return applies ? names_in(option->choices, std::identity()) : Names{};
}

void assign_kind(Target& target, const TargetKind& kind) {
    change_kind(kind.device_type == DeviceType::Cpu ? target.host : target.device, &kind);
    if (!kind.feature.empty()) {
        target.features.emplace(kind.feature);
    }
}

void assign_option(Target& target, const TargetWords::Option& given) {
    const TargetOption* option = find_option(target, given.name);
    if (option == nullptr) {
        refuse_option(target, given.name);
    }
    if (!given.text && option->type != OptionType::Flag) {
        throw BadTarget("-{0} needs a value: write -{0}=VALUE, with {1}", given.name, permitted_values(*option));
    }
    // JSON has one type for all words, and a device is named or numbered.
    const bool takes_words = option->type != OptionType::Flag && option->type != OptionType::Number;
    if (given.type && given.type != option->type && !(given.type == OptionType::Text && takes_words) &&
        !(given.type == OptionType::Number && given.name == "device")) {
        throw BadTarget("'{}' takes {}, not the {} '{}'", given.name, permitted_values(*option), to_string(*given.type),
                        *given.text);
    }
    const bool is_hosts = is_among(given.name, names_in(find_kind(target.host.kind)->options, &TargetOption::name));
    auto& options = (is_hosts ? target.host : target.device).options;
    if (given.text == "") {
        options.erase(given.name);
    } else {
        options[given.name] = read_value(*option, given.text.value_or("true"));
    }
}

void settle_machine(Target& target) {
    const std::string before = machine_name(target);
    const std::string triple = target.text("mtriple");
    const std::string march = target.text("march");
    if (triple.empty() && march.empty()) {
        return;
    }
    const LlvmArchitecture& chosen = architecture_named(triple.empty() ? march : split_words(triple, '-').front());
    if (const LlvmArchitecture& named = march.empty() ? chosen : architecture_named(march);
        named.arch != chosen.arch || named.bits != chosen.bits) {
        throw BadTarget("-march={} contradicts -mtriple={}", march, triple);
    }
    target.arch = chosen.arch;
    target.bits = chosen.bits;
    target.os = !triple.empty() ? system_of_triple(triple, chosen.arch) : chosen.arch == "wasm" ? "wasmrt" : target.os;
    if (machine_name(target) != before) {
        drop_instruction_sets(target);
    }
}

void add_feature(Target& target, const std::string& feature) {
    const FeatureInfo* info = find_feature(feature);
    const bool is_tuning = is_among(feature, tunings());
    const std::string_view group = info ? info->group : is_tuning ? "x86" : "";
    const bool is_for_one =
        group == "x86" || group == "arm" || group == "powerpc" || group == "riscv" || group == "wasm";
    if (is_for_one && group != target.arch) {
        throw BadTarget("'{}' is a feature of {}, and the target is {}", feature, group, machine_name(target));
    }
    // A target has one tuning and one width.
    const std::string_view family = is_tuning ? "tune_" : "vector_bits_";
    if (const auto other = target.features.lower_bound(family);
        !info && other != target.features.end() && other->starts_with(family) && *other != feature) {
        throw BadTarget("'{}' contradicts '{}'", feature, *other);
    }
    target.features.insert(feature);
}

void settle_features(Target& target) {
    for (const std::string_view option : {"mabi", "mfloat-abi"}) {
        if (const std::string value = target.text(option); !value.empty()) {
            check_choice(target, option, value, "calling convention");
        }
    }
    if (target.text("mfloat-abi") == "soft") {
        target.features.insert("soft_float_abi");
    } else if (target.text("mfloat-abi") == "hard" && target.has("soft_float_abi")) {
        throw BadTarget("-mfloat-abi=hard contradicts the feature 'soft_float_abi'");
    }
    settle_instruction_sets(target);
    settle_device(target);
    drop_defaults(target);
}

std::optional<std::string> set_option(Target& target, std::string_view name, std::string_view text) {
    return try_change(target, before_options(target),
                      [&](Target& changed) { assign_option(changed, {std::string(name), std::string(text)}); });
}

std::optional<std::string> set_kind(Target& target, std::string_view name) {
    return try_change(target, target, [&](Target& changed) {
        const TargetKind* kind = find_kind(name);
        if (kind == nullptr && !name.empty()) {
            throw BadTarget("'{}' is no kind of target; {}", name,
                            suggestion(name, names_in(target_kinds(), &TargetKind::name)));
        }
        if (kind == nullptr || kind->device_type == DeviceType::Gpu) {
            std::erase_if(changed.features, [&](const std::string& feature) {
                const FeatureInfo* info = find_feature(feature);
                const TargetKind* owner = find_kind(info && !info->group.empty() ? info->group : feature);
                return owner != nullptr && (kind == nullptr || owner->feature != kind->feature);
            });
        }
        if (kind != nullptr) {
            assign_kind(changed, *kind);
        }
    });
}

std::optional<std::string> set_feature(Target& target, std::string_view name, bool present) {
    return try_change(target, target, [&](Target& changed) {
        if (find_feature(name) == nullptr && !is_among(name, tunings())) {
            throw BadTarget(
                "'{}' is no feature; {}", name,
                suggestion(name, names_in(feature_table(), &FeatureInfo::name), "'loopwright targets' lists them"));
        }
        if (is_instruction_set(name) && !changed.text("mcpu").empty() && changed.has(name) != present) {
            throw BadTarget("-mcpu={} decides '{}'; change it with -mattr", changed.text("mcpu"), name);
        }
        if (present) {
            add_feature(changed, std::string(name));
        } else {
            changed.features.erase(std::string(name));
        }
    });
}

} // namespace lw
