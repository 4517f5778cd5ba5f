#include "engine/live/bindings/numbers.h"
#include "tests/exports/object/libraries.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw::object_tests {
namespace {

struct System {
    std::string target;
    /// As `llvm-readobj` names it.
    std::string format;
};

const System systems[] = {
    {"x86-32-linux", "elf32-i386"},
    {"x86-64-windows-avx2", "COFF-x86-64"},
    {"x86-32-windows", "COFF-i386"},
    {"x86-64-osx", "Mach-O 64-bit x86-64"},
    {"x86-64-fuchsia", "elf64-x86-64"},
    {"arm-64-linux", "elf64-littleaarch64"},
    {"arm-32-android", "elf32-littlearm"},
    {"arm-64-osx", "Mach-O arm64"},
    {"arm-32-ios", "Mach-O arm"},
    {"arm-64-windows", "COFF-ARM64"},
    {"arm-32-windows", "COFF-ARM"},
    {"riscv-64-linux", "elf64-littleriscv"},
    {"riscv-32-noos", "elf32-littleriscv"},
    {"powerpc-64-linux", "elf64-powerpcle"},
    {"powerpc-32-linux", "elf32-powerpc"},
    {"wasm-32-wasmrt-wasm_simd128", "WASM"},
    {"wasm-32-wasmrt-wasm_threads", "WASM"},
};

bool is_serial(const System& system) {
    return system.target.ends_with("noos") || system.target.ends_with("simd128");
}

/// Of what a library may leave to the linker. Compilers' own routines begin with two underscores.
std::string systems_own(const System& system) {
    std::string names = "_[_A-Z].*|\\.TOC\\.|calloc|free|mem(cpy|set|move)|bzero|abort|fflush|cosf?|nearbyintf?";
    if (system.format.starts_with("COFF")) {
        return names + "|getenv|atoi|fputs|_aligned_(malloc|free)|_fltused|_chkstk|_all(div|mul|rem)|_aull(div|rem)";
    }
    names += "|posix_memalign|snprintf|printf|stdout";
    return is_serial(system) ? names + (system.format == "WASM" ? "|clock_gettime" : "")
                             : names + "|getenv|atoi|clock_gettime|pthread_.*|sched_yield|sysconf";
}

using ObjectFor = testing::TestWithParam<System>;

TEST_P(ObjectFor, NeedsOnlyItsSystem) {
    const System& system = GetParam();
    const Scratch scratch;
    export_library(scratch, "everything", everything(!is_serial(system)), system.target);
    const std::string archive = system.format.starts_with("COFF") ? "everything.lib" : "everything.a";
    const std::string prefix = system.format.starts_with("Mach-O") || system.format == "COFF-i386" ? "_" : "";
    EXPECT_THAT(must_run(scratch, "llvm-readobj-19 --file-headers " + archive),
                testing::HasSubstr("Format: " + system.format + "\n"));
    EXPECT_THAT(must_run(scratch, "llvm-nm-19 --print-armap " + archive),
                testing::HasSubstr("\n" + prefix + "everything_argv in everything.o"));
    const std::string undefined = must_run(scratch, "llvm-nm-19 --undefined-only --just-symbol-name " + archive);
    for (const std::string_view name : split_at(undefined, "\n")) {
        if (!name.empty() && !name.ends_with(":")) {
            EXPECT_THAT(std::string(name),
                        testing::MatchesRegex(fmt::format("({})?({})", prefix, systems_own(system))));
        }
    }
    const std::string lines =
        system.format.starts_with("COFF") ? "llvm-readobj-19 --codeview " : "llvm-dwarfdump-19 --debug-line ";
    EXPECT_THAT(must_run(scratch, lines + archive), testing::HasSubstr("everything.cpp"));
}

INSTANTIATE_TEST_SUITE_P(, ObjectFor, testing::ValuesIn(systems), named_by_target<System>);

} // namespace
} // namespace lw::object_tests
