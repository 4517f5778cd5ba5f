// Halide's strings and the option form, read and written.

#include "engine/target/processors.h"
#include "engine/target/words.h"

#include <cctype>
#include <charconv>
#include <iomanip>
#include <sstream>
#include <utility>

namespace lw {
namespace {

constexpr std::string_view architectures[] = {"x86", "arm", "hexagon", "powerpc", "wasm", "riscv"};
constexpr std::string_view systems[] = {"linux", "windows", "osx",     "android", "ios",
                                        "qurt",  "noos",    "fuchsia", "wasmrt"};
constexpr std::string_view vector_bits_prefix = "vector_bits_";
constexpr std::string_view target_examples =
    "a target looks like 'host', 'x86-64-linux-avx2' or 'llvm -mcpu=haswell', and 'loopwright targets' lists the words";

/// Zero if the word is no `vector_bits_N`.
int vector_bits_in(std::string_view word) {
    int bits = 0;
    const char* end = word.data() + word.size();
    const bool is_whole = word.starts_with(vector_bits_prefix) &&
                          std::from_chars(word.data() + vector_bits_prefix.size(), end, bits).ptr == end;
    return is_whole && bits >= 64 && bits <= 65536 && bits % 64 == 0 ? bits : 0;
}

bool is_feature_word(std::string_view word) {
    return find_feature(word) != nullptr || is_among(word, tunings()) || vector_bits_in(word) > 0;
}

[[noreturn]] void refuse_word(std::string_view word, std::string_view text) {
    if (find_kind(word) != nullptr) {
        throw BadTarget("'{0}' in the target '{1}' is a kind, which stands apart, as in '{0} -mcpu=native'", word,
                        text);
    }
    std::vector<std::string> known{"host", "vector_bits_128", "vector_bits_256", "vector_bits_512"};
    for (const TargetKind& kind : target_kinds()) {
        known.emplace_back(kind.name);
    }
    known.insert(known.end(), std::begin(architectures), std::end(architectures));
    known.insert(known.end(), std::begin(systems), std::end(systems));
    known.insert(known.end(), tunings().begin(), tunings().end());
    for (const FeatureInfo& feature : feature_table()) {
        known.emplace_back(feature.name);
    }
    throw BadTarget("'{}'{} is no kind, architecture, system or feature; {}", word,
                    word == text ? "" : fmt::format(" in the target '{}'", text),
                    suggestion(word, known, target_examples));
}

/// Only what the string names. The rest is empty.
Target read_halide_string(std::string_view text) {
    Target named;
    bool is_first = true;
    for (const std::string& word : split_words(text, '-')) {
        bool repeated = false;
        if (word == "host") {
            if (!is_first) {
                throw BadTarget("'host' must come first in the target '{}'", text);
            }
        } else if (word == "32" || word == "64") {
            repeated = std::exchange(named.bits, std::stoi(word)) != 0;
        } else if (is_among(word, architectures)) {
            repeated = !std::exchange(named.arch, word).empty();
        } else if (is_among(word, systems)) {
            repeated = !std::exchange(named.os, word).empty();
        } else if (word == "trace_all") {
            named.features.insert({"trace_loads", "trace_stores", "trace_realizations"});
        } else if (is_feature_word(word)) {
            named.features.insert(word);
        } else {
            refuse_word(word, text);
        }
        if (repeated) {
            throw BadTarget("'{}' contradicts an earlier part of the target '{}'", word, text);
        }
        is_first = false;
    }
    return named;
}

/// Words between blanks, with a shell's quotes.
std::vector<std::string> quoted_words(std::string_view text) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\' && quote == '"' && i + 1 < text.size()) {
            words.back() += text[++i];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) {
        throw BadTarget("a quote is not closed in the target '{}'", text);
    }
    std::erase(words, "");
    return words;
}

TargetWords read_option_form(std::string_view text) {
    TargetWords read;
    for (const std::string& word : quoted_words(text)) {
        const size_t equals = word.find('=');
        if (!word.starts_with('-') && equals == std::string::npos) {
            read.heads.push_back(word);
            continue;
        }
        const size_t begin = std::min({word.find_first_not_of('-'), equals, word.size()});
        read.options.push_back({word.substr(begin, equals - begin)});
        if (equals != std::string::npos) {
            read.options.back().text = word.substr(equals + 1);
        }
    }
    return read;
}

/// What is left out is this machine's. As in Halide, so are the features, unless the string names a machine.
Target starting_point(const Target& named, bool from_host) {
    Target target = host_target();
    const bool names_machine = !named.arch.empty() || !named.os.empty() || named.bits != 0;
    if ((names_machine && !from_host) || (!named.arch.empty() && named.arch != target.arch)) {
        target.features.clear();
    }
    target.arch = named.arch.empty() ? target.arch : named.arch;
    target.os = named.os.empty() ? target.os : named.os;
    target.bits = named.bits == 0 ? target.bits : named.bits;
    return target;
}

void assign_kinds(Target& target, const std::vector<const TargetKind*>& kinds, const Target& named) {
    // Options are looked up by kind, so the device that a feature stands for must be known before them.
    Target devices{.features = named.features};
    settle_features(devices);
    target.device = devices.device;
    for (const TargetKind* kind : kinds) {
        const auto first = std::ranges::find(kinds, kind->device_type, &TargetKind::device_type);
        if (*first != kind) {
            throw BadTarget("a target has one kind for the {}, and both '{}' and '{}' are given",
                            kind->device_type == DeviceType::Cpu ? "CPU" : "GPU", (*first)->name, kind->name);
        }
        const TargetKind* implied = find_kind(devices.device.kind);
        if (implied != nullptr && !kind->feature.empty() && kind->feature != implied->feature) {
            throw BadTarget("the kind '{}' contradicts the feature '{}'{}", kind->name, implied->feature,
                            kind->name == "vulkan" ? "; -run-on=vulkan runs that branch on Vulkan" : "");
        }
        assign_kind(target, *kind);
    }
}

void check_against_named(const Target& target, const Target& named, std::string_view text) {
    if ((!named.arch.empty() && named.arch != target.arch) || (named.bits != 0 && named.bits != target.bits) ||
        (!named.os.empty() && named.os != target.os)) {
        throw BadTarget("-mtriple or -march makes the target {}, which contradicts '{}'", machine_name(target), text);
    }
    const std::string processor = target.text("mcpu");
    for (const std::string& feature : named.features) {
        if (!processor.empty() && !target.implies(feature)) {
            throw BadTarget("the target names '{}', which -mcpu={} lacks; -mattr adds to a processor", feature,
                            processor);
        }
    }
}

Target build_target(const TargetWords& words, bool with_kinds) {
    std::vector<const TargetKind*> kinds;
    std::string text;
    for (const std::string& head : words.heads) {
        if (const TargetKind* kind = with_kinds ? find_kind(head) : nullptr) {
            kinds.push_back(kind);
        } else {
            // Features may stand apart too: `llvm no_asserts`.
            text += text.empty() ? head : "-" + head;
        }
    }
    const auto lacks_value = [](const TargetWords::Option& option) { return !option.text; };
    if (const auto bare = std::ranges::find_if(words.options, lacks_value); bare != words.options.end()) {
        // In `-mcpu haswell` the slip is the option's, not the next word's.
        if (Target host = host_target(); find_option(host, bare->name) != nullptr) {
            assign_option(host, *bare);
        }
    }
    Target named = read_halide_string(text);
    for (const std::string& feature : words.features) {
        if (!is_feature_word(feature)) {
            refuse_word(feature, feature);
        }
        named.features.insert(feature);
    }
    Target target = starting_point(named, text.starts_with("host"));
    assign_kinds(target, kinds, named);
    std::set<std::string> given;
    for (const TargetWords::Option& option : words.options) {
        assign_option(target, option);
        if (!given.insert(option.name).second) {
            throw BadTarget("-{} is given twice", option.name);
        }
    }
    settle_machine(target);
    for (const std::string& feature : named.features) {
        add_feature(target, feature);
    }
    settle_features(target);
    check_against_named(target, named, text);
    return target;
}

std::string quoted_if_need_be(const std::string& value) {
    if (value.find_first_of(" \t\n\r\f\v\"'") == std::string::npos) {
        return value;
    }
    std::ostringstream text;
    text << std::quoted(value);
    return text.str();
}

/// The kinds that Halide's string does not imply, then the options.
std::string kinds_and_options(const Target& target) {
    std::string text = target.host.kind == "llvm" ? "" : " " + target.host.kind;
    if (const TargetKind* device = find_kind(target.device.kind); device && device->name != device->feature) {
        text += " " + target.device.kind;
    }
    for (const TargetPart* part : {&target.host, &target.device}) {
        for (const auto& [name, value] : part->options) {
            text += value == OptionValue(true) ? " -" + name
                                               : fmt::format(" -{}={}", name, quoted_if_need_be(to_string(value)));
        }
    }
    return text;
}

} // namespace

std::span<const std::string_view> tunings() {
    static constexpr std::string_view all[] = {"tune_generic", "tune_k8",     "tune_k8_sse3", "tune_amdfam10",
                                               "tune_btver1",  "tune_bdver1", "tune_bdver2",  "tune_bdver3",
                                               "tune_bdver4",  "tune_btver2", "tune_znver1",  "tune_znver2",
                                               "tune_znver3",  "tune_znver4", "tune_znver5"};
    return all;
}

int vector_bits(const Target& target) {
    const auto found = target.features.lower_bound(vector_bits_prefix);
    return found == target.features.end() ? 0 : vector_bits_in(*found);
}

std::string machine_name(const Target& target) {
    return fmt::format("{}-{}-{}", target.arch, target.bits, target.os);
}

ParsedTarget parse_target(std::string_view text) {
    const size_t begin = text.find_first_not_of(" \t\r\n");
    if (begin == std::string_view::npos) {
        return {.error = fmt::format("the target is empty; {}", target_examples)};
    }
    try {
        return {.target = build_target(text[begin] == '{' ? read_json_target(text) : read_option_form(text), true)};
    } catch (const BadTarget& refusal) {
        return {.error = refusal.what()};
    }
}

ParsedTarget parse_halide_target(std::string_view text) {
    try {
        return {.target = build_target({.heads = {std::string(text)}}, false)};
    } catch (const BadTarget& refusal) {
        return {.error = refusal.what()};
    }
}

std::string halide_string(const Target& target) {
    std::string tuning;
    std::string features;
    std::string width;
    for (const std::string& feature : target.features) {
        (feature.starts_with("tune_") ? tuning : vector_bits_in(feature) > 0 ? width : features) += "-" + feature;
    }
    return machine_name(target) + tuning + features + width;
}

std::string to_string(const Target& target) {
    return halide_string(target) + kinds_and_options(target);
}

std::string short_string(const Target& target) {
    const std::string options = kinds_and_options(target);
    // Instruction sets need no word if they are this machine's, or if options decide them.
    for (const std::string& machine : {std::string("host"), machine_name(target)}) {
        for (const bool with_sets : {false, true}) {
            std::string text = machine;
            for (const std::string& feature : target.features) {
                const bool is_needed = with_sets && (machine != "host" || !host_target().has(feature));
                text += is_needed || !is_instruction_set(feature) ? "-" + feature : "";
            }
            if (parse_target(text + options).target == target) {
                return text + options;
            }
        }
    }
    return to_string(target);
}

} // namespace lw
