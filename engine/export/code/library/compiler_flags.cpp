#include "engine/export/code/library/compiler_flags.h"

#include "engine/live/bindings/numbers.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

using Flags = std::vector<std::string>;

Flags x86_flags(const Target& target) {
    // GCC 12 and Clang 14 know none of these.
    constexpr std::string_view too_new[] = {"evex512", "avx10.1-512", "egpr", "push2pop2", "ppx", "ndd"};
    Flags flags;
    const std::string attributes = llvm_features(target);
    for (const std::string_view attribute : split_at(attributes, ",")) {
        if (attribute.starts_with('+') && std::ranges::count(too_new, attribute.substr(1)) == 0) {
            flags.push_back(fmt::format("-m{}", attribute.substr(1)));
        }
    }
    if (target.bits == 32) {
        // The x87 unit would round otherwise.
        flags.insert(flags.end(), {"-msse2", "-mfpmath=sse"});
    }
    return flags;
}

Flags arm_flags(const Target& target) {
    if (target.bits == 32) {
        return target.has("no_neon") ? Flags() : Flags{"-mfpu=neon"};
    }
    std::string extensions;
    for (const auto& [feature, extension] :
         {std::pair("arm_dot_prod", "+dotprod"), {"arm_fp16", "+fp16"}, {"sve", "+sve"}, {"sve2", "+sve2"}}) {
        extensions += target.implies(feature) ? extension : "";
    }
    // Later versions add nothing that this code uses, and older compilers do not know them.
    const int minor = !extensions.empty() || target.implies("armv82a") ? 2 : int{target.implies("armv81a")};
    return minor == 0 ? Flags() : Flags{fmt::format("-march=armv8.{}-a{}", minor, extensions)};
}

/// With the pattern of the names that CMake has for such processors.
std::pair<Flags, std::string_view> instruction_flags(const Target& target) {
    if (target.arch == "x86") {
        return {x86_flags(target), "x86|AMD64|amd64|i.86"};
    }
    if (target.arch == "arm") {
        return {arm_flags(target), target.bits == 64 ? "aarch64|arm64|ARM64" : "^arm(v7.*)?$"};
    }
    if (target.arch == "riscv" && target.has("rvv")) {
        return {{fmt::format("-march=rv{}gcv", target.bits)}, "riscv"};
    }
    if (target.arch == "powerpc" && target.implies("vsx")) {
        return {{target.has("power_arch_2_07") ? "-mcpu=power8" : "-mvsx"}, "ppc|powerpc"};
    }
    return {};
}

} // namespace

std::vector<std::string> compiler_flag_lines(const Subject& subject) {
    const Target& target = subject.program.target;
    const bool fuses = !subject.program.pipeline().strict_float && target.flag("fast-math-contract");
    std::vector<std::string> lines{fmt::format("target_compile_options({} PRIVATE -fno-math-errno -ffp-contract={})",
                                               subject.library_target, fuses ? "fast" : "off")};
    if (const auto [flags, processors] = instruction_flags(target); !flags.empty()) {
        lines.push_back(fmt::format("if(CMAKE_SYSTEM_PROCESSOR MATCHES \"{}\")", processors));
        lines.emplace_back(
            "  # The instruction sets of the target. Without them it runs on older processors, but slower.");
        lines.push_back(
            fmt::format("  target_compile_options({} PRIVATE {})", subject.library_target, fmt::join(flags, " ")));
        if (target.arch == "x86") {
            const std::string_view language = subject.format == CodeFormat::Cpp ? "CXX" : "C";
            lines.emplace_back("  # Else Clang makes branches of clamps, which the data of a picture mispredict.");
            lines.push_back(fmt::format("  target_compile_options({} PRIVATE "
                                        "\"$<$<{}_COMPILER_ID:Clang>:SHELL:-mllvm -x86-cmov-converter=false>\")",
                                        subject.library_target, language));
        }
        lines.emplace_back("endif()");
    }
    return lines;
}

} // namespace lw
