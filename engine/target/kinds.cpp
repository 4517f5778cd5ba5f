#include "engine/base/diagnostics.h"
#include "engine/target/registry.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

using Options = std::vector<TargetOption>;

TargetOption flag_option(std::string_view name, bool preset, std::string_view help) {
    return {name, OptionType::Flag, preset, help};
}

TargetOption text_option(std::string_view name, std::string_view help) {
    return {name, OptionType::Text, std::string(), help};
}

TargetOption choice_option(std::string_view name, std::vector<std::string_view> choices, std::string_view help) {
    return {.name = name,
            .type = OptionType::Choice,
            .default_value = std::string(),
            .help = help,
            .choices = std::move(choices)};
}

TargetOption number_option(std::string_view name, int64_t preset, int64_t least, int64_t most, std::string_view help) {
    return {name, OptionType::Number, preset, help, least, most};
}

TargetOption power_of_two(TargetOption option) {
    option.is_power_of_two = true;
    return option;
}

Options all_of(std::initializer_list<Options> groups) {
    Options all;
    for (const Options& group : groups) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

/// These decide what `get_target()` and `natural_vector_size` tell the file.
Options machine_options() {
    return {
        text_option("mcpu", "The processor, by LLVM's name or as 'native'; it decides the instruction sets"),
        choice_option("march", {"x86-64", "x86", "aarch64", "arm", "riscv64", "riscv32", "wasm32", "ppc64le"},
                      "The architecture, by LLVM's name"),
        {"mattr", OptionType::List, std::vector<std::string>(), "LLVM's attributes to add or remove: +avx2,-fma"},
        text_option("mtriple", "The architecture and system as LLVM's triple: aarch64-linux-gnu"),
        power_of_two(number_option("vector-width", 0, 64, 2048,
                                   "The bits of a vector, for natural_vector_size; with 0, those of the registers")),
    };
}

Options code_options() {
    return {
        choice_option("mabi", {"aapcs", "apcs-gnu", "darwinpcs", "ilp32", "ilp32f", "ilp32d", "lp64", "lp64f", "lp64d"},
                      "The calling convention, on ARM and RISC-V"),
        choice_option("mfloat-abi", {"soft", "hard"}, "Whether calls pass floats in float registers, on 32-bit ARM"),
        number_option("opt-level", 2, 0, 3, "How hard LLVM optimises; the schedule decides vectors and unrolling"),
        flag_option("fast-math", false, "Turns on every fast-math flag that is not given by itself"),
        flag_option("fast-math-contract", true, "Fuse a multiplication and an addition"),
        flag_option("fast-math-nsz", true, "Ignore the sign of zero"),
        flag_option("fast-math-nnan", false, "Assume that no value is NaN"),
        flag_option("fast-math-ninf", false, "Assume that no value is infinite"),
        flag_option("fast-math-arcp", false, "Multiply by a reciprocal in place of dividing"),
        flag_option("fast-math-reassoc", false, "Regroup sums and products"),
        power_of_two(number_option("workspace-byte-alignment", 64, 16, 4096, "The alignment of Funcs' storage")),
    };
}

Options running_options() {
    return {
        power_of_two(number_option("constants-byte-alignment", 64, 16, 4096,
                                   "The alignment of the Buffers that the pipeline embeds")),
        number_option("num-cores", 0, 1, 1024, "How many threads run; with 0, HL_NUM_THREADS, else one for each core"),
    };
}

Options kernel_options() {
    return {number_option("default-group-size", 1, 1, 1024,
                          "How many blocks make one group, in a kernel that has no thread loops")};
}

Options vulkan_options() {
    return all_of(
        {{text_option("device", "The Vulkan device, by its number or a part of its name")}, kernel_options()});
}

/// A GPU whose branch of the file can be shown, and run by Vulkan in its place.
TargetKind other_gpu(std::string_view name, std::string_view feature, std::string_view help) {
    const TargetOption run_on = choice_option("run-on", {"vulkan"}, "Runs this branch of the file on Vulkan");
    return {name, DeviceType::Gpu, help, feature, false, all_of({{run_on}, vulkan_options()})};
}

const TargetOption* option_in(const TargetKind* kind, std::string_view name) {
    if (kind == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(kind->options, name, &TargetOption::name);
    return found == kind->options.end() ? nullptr : &*found;
}

} // namespace

std::span<const TargetKind> target_kinds() {
    static const std::vector<TargetKind> kinds{
        {"llvm", DeviceType::Cpu, "Machine code from LLVM, compiled and run here", "", true,
         all_of({machine_options(), code_options(), running_options()})},
        {"object", DeviceType::Cpu, "The same code, for export", "", false,
         all_of({machine_options(), code_options()})},
        {"c", DeviceType::Cpu, "C source, for export", "", false, machine_options()},
        {"cpp", DeviceType::Cpu, "C++ source, for export", "", false, machine_options()},
        {"vulkan", DeviceType::Gpu, "SPIR-V kernels, compiled and run here", "vulkan", true, vulkan_options()},
        {"spirv", DeviceType::Gpu, "The same kernels, for export", "vulkan", false, kernel_options()},
        other_gpu("cuda", "cuda", "The file's CUDA branch"),
        other_gpu("hip", "cuda", "The file's CUDA branch, for AMD's HIP"),
        other_gpu("opencl", "opencl", "The file's OpenCL branch"),
        other_gpu("metal", "metal", "The file's Metal branch"),
        other_gpu("d3d12compute", "d3d12compute", "The file's Direct3D 12 branch"),
        other_gpu("webgpu", "webgpu", "The file's WebGPU branch"),
    };
    return kinds;
}

const TargetKind* find_kind(std::string_view name) {
    const auto found = std::ranges::find(target_kinds(), name, &TargetKind::name);
    return found == target_kinds().end() ? nullptr : &*found;
}

const TargetOption* find_option(const Target& target, std::string_view name) {
    const TargetOption* option = option_in(find_kind(target.host.kind), name);
    return option ? option : option_in(find_kind(target.device.kind), name);
}

OptionValue option_value(const Target& target, std::string_view name) {
    for (const TargetPart* part : {&target.host, &target.device}) {
        if (const auto given = part->options.find(name); given != part->options.end()) {
            return given->second;
        }
    }
    if (name.starts_with("fast-math-") && target.flag("fast-math")) {
        return true;
    }
    // An option has the same default in every kind, and also where the target's kinds lack it.
    for (const TargetKind& kind : target_kinds()) {
        if (const TargetOption* option = option_in(&kind, name)) {
            return option->default_value;
        }
    }
    throw InternalError(fmt::format("no kind of target has the option '{}'", name));
}

bool Target::flag(std::string_view option) const {
    return std::get<bool>(option_value(*this, option));
}

int64_t Target::number(std::string_view option) const {
    return std::get<int64_t>(option_value(*this, option));
}

std::string Target::text(std::string_view option) const {
    return std::get<std::string>(option_value(*this, option));
}

std::vector<std::string> Target::list(std::string_view option) const {
    return std::get<std::vector<std::string>>(option_value(*this, option));
}

std::string_view to_string(DeviceType type) {
    return type == DeviceType::Cpu ? "cpu" : "gpu";
}

std::string_view to_string(OptionType type) {
    constexpr std::string_view names[] = {"flag", "number", "text", "choice", "list"};
    return names[static_cast<size_t>(type)];
}

std::string to_string(const OptionValue& value) {
    const auto spell = [](const auto& held) {
        if constexpr (std::is_same_v<decltype(held), const std::vector<std::string>&>) {
            return fmt::format("{}", fmt::join(held, ","));
        } else {
            return fmt::format("{}", held);
        }
    };
    return std::visit(spell, value);
}

std::string permitted_values(const TargetOption& option) {
    switch (option.type) {
    case OptionType::Flag:
        return "true or false";
    case OptionType::Number: {
        const int64_t preset = std::get<int64_t>(option.default_value);
        return fmt::format("{} from {} to {}{}", option.is_power_of_two ? "a power of two" : "a whole number",
                           option.least, option.most, preset < option.least ? fmt::format(", or {}", preset) : "");
    }
    case OptionType::Choice: {
        const std::span others(option.choices.begin(), option.choices.end() - 1);
        return fmt::format("{}{}{}", fmt::join(others, ", "), others.empty() ? "" : " or ", option.choices.back());
    }
    case OptionType::List:
        return "words between commas";
    default:
        return "a name";
    }
}

} // namespace lw
