#include "engine/live/bindings/numbers.h"
#include "tests/exports/object/libraries.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw::object_tests {
namespace {

struct System {
    std::string target;
    /// As `llvm-objdump` names it.
    std::string format;
    /// Debian's name for it, if its programs can run here under `qemu`.
    std::string triple;
    std::string qemu;
};

const System systems[] = {
    {"x86-32-linux", "elf32-i386", "i686-linux-gnu", "qemu-i386"},
    {"x86-64-windows-avx2", "coff-x86-64"},
    {"x86-32-windows", "coff-i386"},
    {"x86-64-osx", "mach-o 64-bit x86-64"},
    {"x86-64-fuchsia", "elf64-x86-64"},
    {"x86-64-noos", "elf64-x86-64"},
    {"arm-64-linux", "elf64-littleaarch64", "aarch64-linux-gnu", "qemu-aarch64"},
    {"arm-32-linux", "elf32-littlearm", "arm-linux-gnueabihf", "qemu-arm"},
    {"arm-64-android", "elf64-littleaarch64"},
    {"arm-32-android", "elf32-littlearm"},
    {"arm-64-osx", "mach-o arm64"},
    {"arm-64-ios", "mach-o arm64"},
    {"arm-32-ios", "mach-o arm"},
    {"arm-64-windows", "coff-arm64"},
    {"arm-32-windows", "coff-arm"},
    {"riscv-64-linux", "elf64-littleriscv", "riscv64-linux-gnu", "qemu-riscv64"},
    {"riscv-32-noos", "elf32-littleriscv"},
    {"powerpc-64-linux", "elf64-powerpcle", "powerpc64le-linux-gnu", "qemu-ppc64le"},
    {"powerpc-32-linux", "elf32-powerpc", "powerpc-linux-gnu", "qemu-ppc"},
    {"wasm-32-wasmrt-wasm_simd128", "wasm"},
    {"wasm-32-wasmrt-wasm_threads", "wasm"},
};

bool is_serial(const System& system) {
    return system.target.ends_with("noos") || system.target.ends_with("simd128");
}

/// Of what a library may leave to the linker. Compilers' own routines begin with two underscores.
std::string systems_own(const System& system) {
    std::string names = "_[_A-Z].*|\\.TOC\\.|calloc|free|mem(cpy|set|move)|bzero|abort|fflush|cosf?|nearbyintf?";
    if (system.format.starts_with("coff")) {
        return names + "|getenv|atoi|fputs|_aligned_(malloc|free)|_fltused|_chkstk|_all(div|mul|rem)|_aull(div|rem)";
    }
    names += "|posix_memalign|snprintf|printf|stdout";
    return is_serial(system) ? names + (system.format == "wasm" ? "|clock_gettime" : "")
                             : names + "|getenv|atoi|clock_gettime|pthread_.*|sched_yield|sysconf";
}

class ObjectFor : public testing::TestWithParam<System> {};

TEST_P(ObjectFor, NeedsOnlyItsSystem) {
    const System& system = GetParam();
    const Scratch scratch;
    export_library(scratch, "everything", everything(!is_serial(system)), system.target);
    const std::string archive = system.format.starts_with("coff") ? "everything.lib" : "everything.a";
    const std::string prefix = system.format.starts_with("mach-o") || system.format == "coff-i386" ? "_" : "";
    EXPECT_THAT(must_run(scratch, "llvm-objdump-19 --file-headers " + archive),
                testing::HasSubstr("file format " + system.format + "\n"));
    EXPECT_THAT(must_run(scratch, "llvm-nm-19 --print-armap " + archive),
                testing::HasSubstr("\n" + prefix + "everything_argv in everything.o"));
    const std::string undefined = must_run(scratch, "llvm-nm-19 --undefined-only --just-symbol-name " + archive);
    for (const std::string_view name : split_at(undefined, "\n")) {
        if (!name.empty() && !name.ends_with(":")) {
            EXPECT_THAT(std::string(name),
                        testing::MatchesRegex(fmt::format("({})?({})", prefix, systems_own(system))));
        }
    }
    const std::string lines = system.format.starts_with("coff") ? "llvm-readobj-19 --codeview " : "llvm-dwarfdump-19 --debug-line ";
    EXPECT_THAT(must_run(scratch, lines + archive), testing::HasSubstr("everything.cpp"));
}

class ObjectUnderQemu : public ObjectFor {};

TEST_P(ObjectUnderQemu, GivesTheRightResult) {
    const System& system = GetParam();
    if (!has_program(system.qemu) || !std::filesystem::exists("/usr/lib/gcc-cross/" + system.triple)) {
        GTEST_SKIP() << "it needs qemu-user, and Debian's cross packages of libc6-dev and libgcc-dev";
    }
    const Scratch scratch;
    export_library(scratch, "everything", everything(true), system.target);
    scratch.write("caller.c", caller_of_everything);
    must_run(scratch, fmt::format("clang-19 --target={} -fuse-ld=lld caller.c everything.a -lpthread -lm -o caller",
                                  system.triple));
    const Outcome outcome =
        run_shell(scratch, fmt::format("timeout 200 {} -L /usr/{} ./caller", system.qemu, system.triple));
    EXPECT_EQ(outcome.out, output_of_everything) << outcome.err;
}

std::vector<System> emulated_systems() {
    std::vector<System> found;
    std::ranges::copy_if(systems, std::back_inserter(found), [](const System& system) { return !system.qemu.empty(); });
    return found;
}

std::string system_name(const testing::TestParamInfo<System>& info) {
    std::string name = info.param.target;
    std::ranges::replace(name, '-', '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(Systems, ObjectFor, testing::ValuesIn(systems), system_name);
INSTANTIATE_TEST_SUITE_P(Systems, ObjectUnderQemu, testing::ValuesIn(emulated_systems()), system_name);

} // namespace
} // namespace lw::object_tests
