#include "tests/exports/object/libraries.h"

#include <fmt/core.h>

namespace lw::object_tests {
namespace {

struct Emulated {
    std::string target;
    /// Debian's name for it.
    std::string triple;
    std::string qemu;
    std::string processor = "max";
};

const Emulated emulated[] = {
    {"x86-32-linux", "i686-linux-gnu", "qemu-i386"},
    {"arm-64-linux", "aarch64-linux-gnu", "qemu-aarch64"},
    {"arm-32-linux", "arm-linux-gnueabihf", "qemu-arm"},
    {"riscv-64-linux", "riscv64-linux-gnu", "qemu-riscv64", "rv64"},
    {"powerpc-64-linux", "powerpc64le-linux-gnu", "qemu-ppc64le", "power9"},
    {"powerpc-32-linux", "powerpc-linux-gnu", "qemu-ppc", "g4"},
};

class ObjectUnderQemu : public testing::TestWithParam<Emulated> {
protected:
    void SetUp() override {
        if (!has_program(GetParam().qemu) || !std::filesystem::exists("/usr/lib/gcc-cross/" + GetParam().triple)) {
            GTEST_SKIP() << "it needs qemu-user, and Debian's cross packages of libc6-dev and libgcc-dev";
        }
    }

    Machine machine_{GetParam().target, fmt::format("clang-19 --target={} -static -fuse-ld=lld", GetParam().triple),
                     fmt::format("timeout 100 {} -cpu {}", GetParam().qemu, GetParam().processor)};
};

TEST_P(ObjectUnderQemu, UsesEveryService) {
    const Scratch scratch;
    export_library(scratch, "everything", everything(true), machine_.target);
    scratch.write("caller.c", caller_of_everything);
    must_run(scratch, machine_.compiler + " caller.c everything.a -lpthread -lm -o caller");
    EXPECT_EQ(must_run(scratch, machine_.runner + " ./caller"), output_of_everything);
}

class ObjectCasesUnderQemu : public ObjectUnderQemu {};

TEST_P(ObjectCasesUnderQemu, GiveTheStoredResults) {
    const int position = static_cast<int>(std::ranges::find(emulated, GetParam().target, &Emulated::target) - emulated);
    for (const std::filesystem::path& source : spread_of(cases_with_results(), 200, 31 * position)) {
        SCOPED_TRACE(source.string());
        expect_result_as_object(source, machine_);
    }
}

INSTANTIATE_TEST_SUITE_P(, ObjectUnderQemu, testing::ValuesIn(emulated), named_by_target<Emulated>);
INSTANTIATE_TEST_SUITE_P(, ObjectCasesUnderQemu, testing::ValuesIn(emulated), named_by_target<Emulated>);

} // namespace
} // namespace lw::object_tests
