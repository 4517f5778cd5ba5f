#include "engine/target/processors.h"

#include "engine/base/diagnostics.h"
#include "engine/target/registry.h"
#include "engine/target/words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

namespace lw {
namespace {

struct InstructionSet {
    std::string_view feature;
    /// The features that it includes.
    std::string_view includes[3];
    /// The attributes that it turns on.
    std::string_view llvm;
    /// The attributes by which a processor is known to have it, if they are not the same.
    std::string_view marks;
};

constexpr InstructionSet instruction_sets[] = {
    {"sse41", {}, "+sse4.1"},
    {"avx", {"sse41"}, "+avx"},
    {"fma", {"avx"}, "+fma"},
    {"fma4", {"avx"}, "+fma4"},
    {"f16c", {"avx"}, "+f16c"},
    {"avx2", {"avx", "fma", "f16c"}, "+avx2,+bmi,+bmi2,+lzcnt,+popcnt", "+avx2"},
    {"avxvnni", {"avx2"}, "+avxvnni"},
    {"avx512", {"avx2"}, "+avx512f,+avx512cd,+evex512", "+avx512f"},
    {"avx512_knl", {"avx512"}, ""},
    {"avx512_skylake", {"avx512"}, "+avx512vl,+avx512bw,+avx512dq"},
    {"avx512_cannonlake", {"avx512_skylake"}, "+avx512ifma,+avx512vbmi"},
    {"avx512_zen4", {"avx512_cannonlake"}, "+avx512vnni,+avx512bf16,+avx512vbmi2,+avx512bitalg"},
    {"avx512_zen5", {"avx512_zen4", "avxvnni"}, "", "+avx512bf16,+avxvnni,+avx512vp2intersect"},
    {"avx512_sapphirerapids", {"avx512_zen4", "avxvnni"}, "", "+avx512bf16,+avxvnni,+amx-tile"},
    {"avx10_1", {"avx512_zen4"}, "+avx10.1-512"},
    {"x86apx", {}, "+egpr,+push2pop2,+ppx,+ndd"},
    {"arm_dot_prod", {}, "+dotprod"},
    {"arm_fp16", {}, "+fullfp16"},
    {"sve", {"arm_fp16"}, "+sve"},
    {"sve2", {"sve"}, "+sve2"},
    {"armv8a", {}, "+v8a"},
    {"armv81a", {"armv8a"}, "+v8.1a"},
    {"armv82a", {"armv81a"}, "+v8.2a"},
    {"armv83a", {"armv82a"}, "+v8.3a"},
    {"armv84a", {"armv83a"}, "+v8.4a"},
    {"armv85a", {"armv84a"}, "+v8.5a"},
    {"armv86a", {"armv85a"}, "+v8.6a"},
    {"armv87a", {"armv86a"}, "+v8.7a"},
    {"armv88a", {"armv87a"}, "+v8.8a"},
    {"armv89a", {"armv88a"}, "+v8.9a"},
    {"no_neon", {}, "-neon"},
    {"vsx", {}, "+vsx"},
    {"power_arch_2_07", {"vsx"}, "+power8-altivec,+direct-move"},
    {"rvv", {}, "+v"},
    {"wasm_simd128", {}, "+simd128"},
    {"wasm_threads", {}, "+atomics"},
    {"wasm_bulk_memory", {}, "+bulk-memory"},
};

/// LLVM writes these instructions only where a program names them, as ours never do. Virtual machines hide many.
constexpr std::string_view unused_attributes =
    "aes amx-bf16 amx-complex amx-fp16 amx-int8 amx-tile avx512vp2intersect cldemote clflushopt clwb clzero cmpccxadd "
    "enqcmd fsgsbase hreset invpcid kl lwp movdir64b movdiri mwaitx pclmul pconfig pku prefetchi ptwrite rdpid rdpru "
    "rdrnd rdseed rtm serialize sgx sha sha512 shstk sm3 sm4 tsxldtrk uintr usermsr vaes vpclmulqdq waitpkg wbnoinvd "
    "widekl xsave xsavec xsaveopt xsaves";

/// APX has more parts than a processor is asked about. It has all of them if it has `egpr`.
constexpr std::string_view apx_attributes = "push2pop2 ppx ndd ccmp cf nf zu";

std::atomic<const ProcessorCatalogue& (*)()> make_catalogue = nullptr;

const InstructionSet* instruction_set(std::string_view feature) {
    const auto* found = std::ranges::find(instruction_sets, feature, &InstructionSet::feature);
    return found == std::end(instruction_sets) ? nullptr : found;
}

void add_included(std::string_view feature, std::set<std::string_view>& all) {
    if (const InstructionSet* set = instruction_set(feature); all.insert(feature).second && set) {
        std::ranges::for_each(set->includes, [&](std::string_view part) { add_included(part, all); });
    }
}

bool includes(std::string_view feature, std::string_view other) {
    // Code generation asks for each instruction.
    static const auto included = [] {
        std::unordered_map<std::string_view, std::set<std::string_view>> by_feature;
        for (const InstructionSet& set : instruction_sets) {
            add_included(set.feature, by_feature[set.feature]);
        }
        return by_feature;
    }();
    const auto found = included.find(feature);
    return found != included.end() ? found->second.contains(other) : feature == other;
}

bool belongs_to(const InstructionSet& set, const Target& target) {
    return find_feature(set.feature)->group == target.arch && (target.bits == 64 || !set.feature.starts_with("sve"));
}

std::vector<std::string> attributes_of(std::string_view list, const Target& target) {
    // The two ARM back ends differ in this one name.
    return split_words(list == "+v8a" && target.bits == 32 ? "+v8" : list, ',');
}

std::string default_triple(const Target& target) {
    const bool is_wide = target.bits == 64;
    const std::string& os = target.os;
    if (target.arch == "wasm") {
        return fmt::format("wasm{}-unknown-unknown", target.bits);
    }
    const std::string arch = target.arch == "x86"       ? (is_wide ? "x86_64" : "i686")
                             : target.arch == "powerpc" ? (is_wide ? "powerpc64le" : "powerpc")
                             : target.arch != "arm"     ? fmt::format("{}{}", target.arch, target.bits)
                             : is_wide                  ? "aarch64"
                             : os == "windows"          ? "thumbv7"
                                                        : "armv7";
    const std::string_view eabi = arch != "armv7" ? "" : os == "android" ? "eabi" : "eabihf";
    if (os == "linux" || os == "android") {
        return fmt::format("{}-unknown-linux-{}{}", arch, os == "linux" ? "gnu" : "android", eabi);
    }
    return os == "windows"   ? arch + "-pc-windows-msvc"
           : os == "osx"     ? arch + "-apple-macosx"
           : os == "ios"     ? arch + "-apple-ios"
           : os == "fuchsia" ? arch + "-unknown-fuchsia"
                             : fmt::format("{}-unknown-none-{}", arch, eabi.empty() ? "elf" : eabi);
}

/// The least that Halide takes an architecture to have.
LlvmMachine plain_machine(const Target& target) {
    const bool is_wide = target.bits == 64;
    if (target.arch == "x86") {
        return {.processor = is_wide ? "x86-64" : "pentium4"};
    }
    if (target.arch == "arm") {
        return {.processor = !is_wide && target.has("armv7s") ? "swift" : "generic", .attributes = {"+neon"}};
    }
    if (target.arch == "riscv") {
        return {.processor = is_wide ? "generic-rv64" : "generic-rv32", .attributes = {"+m", "+a", "+f", "+d", "+c"}};
    }
    if (target.arch == "powerpc") {
        return {.processor = is_wide ? "ppc64" : "ppc32", .attributes = {"+altivec"}};
    }
    return {.processor = target.has("wasm_mvponly") ? "mvp" : "generic"};
}

/// One that only names a generation of processors needs no more than what it includes.
bool has_instructions(const Target& host, std::string_view feature) {
    const InstructionSet* set = instruction_set(feature);
    const auto has = [&](std::string_view part) { return has_instructions(host, part); };
    return !set || host.implies(feature) || set->llvm.starts_with('-') ||
           (set->llvm.empty() && std::ranges::all_of(set->includes, has));
}

std::optional<std::string> missing_attribute(const Target& target) {
    const ProcessorCatalogue& catalogue = processor_catalogue();
    const std::set<std::string> present = catalogue.enabled(catalogue.native);
    const std::vector<std::string> unused = split_words(unused_attributes, ' ');
    const std::vector<std::string> apx = split_words(apx_attributes, ' ');
    for (const std::string& attribute : catalogue.enabled(llvm_machine(target))) {
        // Only on x86 does the processor tell instructions that it lacks from mere advice on tuning.
        const std::string asked = "-" + (is_among(attribute, apx) ? "egpr" : attribute);
        const bool lacks =
            target.arch == "x86" ? is_among(asked, catalogue.native.attributes) : !present.contains(attribute);
        if (lacks && !is_among(attribute, unused)) {
            return attribute;
        }
    }
    return std::nullopt;
}

} // namespace

void set_processor_catalogue(const ProcessorCatalogue& (*make)()) {
    make_catalogue = make;
}

const ProcessorCatalogue& processor_catalogue() {
    const auto make = make_catalogue.load();
    if (make == nullptr) {
        throw InternalError("no back end has described its processors");
    }
    return make();
}

bool Target::implies(std::string_view feature) const {
    return std::ranges::any_of(features, [&](const std::string& named) { return includes(named, feature); });
}

bool is_instruction_set(std::string_view feature) {
    return instruction_set(feature) != nullptr;
}

std::string llvm_features(const Target& target) {
    std::vector<std::string> attributes;
    for (const InstructionSet& set : instruction_sets) {
        if (target.implies(set.feature) && belongs_to(set, target)) {
            std::ranges::copy(attributes_of(set.llvm, target), std::back_inserter(attributes));
        }
    }
    return fmt::format("{}", fmt::join(attributes, ","));
}

LlvmMachine llvm_machine(const Target& target) {
    const std::string processor = target.text("mcpu");
    LlvmMachine machine{.processor = processor};
    if (processor.empty()) {
        machine = plain_machine(target);
        std::ranges::copy(split_words(llvm_features(target), ','), std::back_inserter(machine.attributes));
    } else if (processor == "native") {
        machine = processor_catalogue().native;
    }
    if (!processor.empty() && target.implies("avx512")) {
        // `mattr` may add AVX-512 to a processor that LLVM knows to have no such registers.
        machine.attributes.emplace_back("+evex512");
    }
    std::ranges::copy(target.list("mattr"), std::back_inserter(machine.attributes));
    const std::string triple = target.text("mtriple");
    machine.triple = triple.empty() ? default_triple(target) : triple;
    return machine;
}

std::set<std::string, std::less<>> instruction_sets_of(const Target& target) {
    const std::set<std::string> enabled = processor_catalogue().enabled(llvm_machine(target));
    const auto holds = [&](const std::string& mark) { return enabled.contains(mark.substr(1)) == (mark[0] == '+'); };
    std::set<std::string, std::less<>> features;
    for (const InstructionSet& set : instruction_sets) {
        const std::vector<std::string> marks = attributes_of(set.marks.empty() ? set.llvm : set.marks, target);
        if (belongs_to(set, target) && !marks.empty() && std::ranges::all_of(marks, holds)) {
            features.emplace(set.feature);
        }
    }
    return features;
}

std::optional<std::string> missing_instructions(const Target& target, const Target& host) {
    if (host == host_target() && (!target.text("mcpu").empty() || !target.list("mattr").empty())) {
        return missing_attribute(target);
    }
    for (const std::string& feature : target.features) {
        if (!has_instructions(host, feature)) {
            return feature;
        }
    }
    return std::nullopt;
}

} // namespace lw
