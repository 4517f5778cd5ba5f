// Here and not beside the other tests of targets, since `mcpu` and `mattr` need LLVM's tables.

#include "engine/backend/llvm/processors.h"
#include "engine/target/registry.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Spelling : public testing::Test {
protected:
    Spelling() { describe_processors(); }

    static Target read(std::string_view text) {
        const ParsedTarget parsed = parse_target(text);
        EXPECT_EQ(parsed.error, "") << text;
        return parsed.target.value_or(Target{});
    }
};

TEST_F(Spelling, AllFormsGiveTheSameTarget) {
    const Target target = read("x86-64-linux-no_asserts-vulkan -mcpu=haswell -num-cores=1 -device=0");
    for (const char* text :
         {"llvm -mcpu=haswell -num-cores=1 vulkan -device=0 no_asserts",
          " vulkan\t--device='0' host-no_asserts num-cores=1 -mcpu=\"haswell\" -opt-level=2\n",
          R"({"kind": "vulkan", "device": 0, "features": ["no_asserts"],
              "host": {"kind": "llvm", "mcpu": "haswell", "num-cores": 1}})",
          R"({"kind": "host-vulkan-no_asserts", "device": "0", "mcpu": "haswell", "num-cores": 1})"}) {
        EXPECT_EQ(read(text), target) << text;
    }
    EXPECT_EQ(target.number("num-cores"), 1);
    EXPECT_EQ(read("llvm"), host_target());
    EXPECT_EQ(read("vulkan"), read("host-vulkan"));
}

TEST_F(Spelling, WhatIsWrittenIsReadBackAndTellsTargetsApart) {
    std::set<std::string> spellings;
    for (const char* text :
         {"host", "host-tune_znver3-strict_float", "cpp -vector-width=128", "object spirv -default-group-size=64",
          "hip -run-on=vulkan -device=\"AMD \\\"Radeon\\\" 7\"", "host-cuda-opencl", "llvm -mattr=-avx2,+popcnt",
          "x86-64-linux -mattr=+avx2,-fma", "llvm -mcpu=native", "llvm -mcpu=nehalem -mattr=+avx512f",
          "llvm -fast-math", "llvm -fast-math -fast-math-nnan=false", "llvm -fast-math-contract=0",
          "llvm -march=riscv32 -mabi=ilp32f", "llvm -mtriple=aarch64-apple-macosx14 -mcpu=apple-m1",
          "arm-32-android -mfloat-abi=soft -mattr=-neon", "riscv-64-linux-rvv-vector_bits_256"}) {
        const Target target = read(text);
        EXPECT_EQ(read(to_string(target)), target) << text;
        EXPECT_EQ(read(short_string(target)), target) << text;
        EXPECT_TRUE(spellings.insert(to_string(target)).second) << text;
    }
    EXPECT_EQ(short_string(read("vulkan -device=1 llvm -mcpu=haswell")), "host-vulkan -mcpu=haswell -device=1");
}

TEST_F(Spelling, EveryKindFeatureAndProcessorIsRead) {
    for (const TargetKind& kind : target_kinds()) {
        const Target target = read(kind.name);
        EXPECT_EQ(kind.device_type == DeviceType::Cpu ? target.host.kind : target.device.kind, kind.name);
        EXPECT_EQ(kind.runs, !why_cannot_run(target)) << kind.name;
        for (const TargetOption& option : kind.options) {
            EXPECT_EQ(option_value(target, option.name), option.default_value) << option.name;
        }
    }
    for (const FeatureInfo& feature : feature_table()) {
        const bool names_arch = !feature.group.empty() && find_kind(feature.group) == nullptr;
        EXPECT_TRUE(read(fmt::format("{}-{}", names_arch ? feature.group : "host", feature.name)).has(feature.name));
    }
    for (const char* machine : {"x86-32-linux", "arm-64-linux", "arm-32-linux", "wasm-32-wasmrt"}) {
        for (const std::string& processor : option_choices(read(machine), "mcpu")) {
            const Target target = read(fmt::format("{} -mcpu={}", machine, processor));
            EXPECT_EQ(read(to_string(target)), target);
        }
    }
}

TEST_F(Spelling, ProcessorsAndAttributesDecideTheFeatures) {
    const auto seen = [](std::string_view text) { return halide_string(read(text)); };
    EXPECT_EQ(seen("x86-64-linux -mcpu=x86-64"), "x86-64-linux");
    EXPECT_EQ(seen("x86-64-linux -mcpu=haswell"), "x86-64-linux-avx-avx2-f16c-fma-sse41");
    EXPECT_EQ(seen("x86-64-linux -mcpu=haswell -mattr=-avx"), "x86-64-linux-sse41");
    EXPECT_EQ(seen("x86-64-linux-avx2 -mattr=-avx2"), "x86-64-linux-avx-f16c-fma-sse41");
    EXPECT_THAT(seen("x86-64-linux -mcpu=skylake-avx512"), HasSubstr("avx512-avx512_skylake-f16c"));
    EXPECT_EQ(seen("llvm -mtriple=aarch64-linux-gnu -mcpu=cortex-a76"),
              "arm-64-linux-arm_dot_prod-arm_fp16-armv81a-armv82a-armv8a");
    EXPECT_EQ(seen("llvm -mtriple=armv7a-linux-androideabi21 -mfloat-abi=soft"), "arm-32-android-soft_float_abi");
    EXPECT_EQ(seen("llvm -march=wasm32 -mattr=+simd128"), "wasm-32-wasmrt-wasm_simd128");
    EXPECT_EQ(read("x86-64-linux -mcpu=haswell -vector-width=128").natural_vector_size(4, true), 4);
    EXPECT_EQ(read("riscv-64-linux-rvv-vector_bits_256").natural_vector_size(2, false), 16);
}

TEST_F(Spelling, AProcessorRunsOnlyIfThisOneHasItsInstructions) {
    EXPECT_EQ(why_cannot_run(read("llvm -mcpu=native")), std::nullopt);
    if (host_target().arch != "x86") {
        GTEST_SKIP() << "these are x86's";
    }
    EXPECT_EQ(why_cannot_run(read("llvm -mcpu=x86-64")), std::nullopt);
    EXPECT_EQ(!why_cannot_run(read("llvm -mcpu=haswell")), host_target().has("avx2"));
    // No processor has both, and Halide has no feature for either.
    EXPECT_THAT(why_cannot_run(read("llvm -mattr=+tbm,+gfni")).value_or(""), HasSubstr("processor lacks"));
}

TEST_F(Spelling, SlipsAreRefusedWithTheNearestValidWord) {
    const std::pair<const char*, const char*> slips[] = {
        {"lvm", "did you mean 'llvm'?"},
        {"host-no_assert", "did you mean 'no_asserts'?"},
        {"host-tune_znver9", "did you mean 'tune_znver"},
        {"llvm -num_cores=1", "did you mean 'num-cores'?"},
        {"llvm -turbo", "choose from mcpu, march"},
        {"llvm -device=0", "no option of llvm, but of vulkan"},
        {"vulkan -run-on=vulkan", "but of cuda"},
        {"x86-64-linux -mcpu=haswel", "did you mean 'haswell'?"},
        {"arm-64-linux -mcpu=haswell", "no processor of arm-64-linux"},
        {"x86-64-linux -mcpu=i386", "needs the attribute '64bit'"},
        {"x86-64-linux -mattr=-sse2", "needs the attribute 'sse2'"},
        {"x86-64-linux -mattr=+avx22", "did you mean 'avx2'?"},
        {"x86-64-linux -mattr=+soft-float", "no attribute"},
        {"llvm -mattr=avx2", "needs a sign"},
        {"llvm -mcpu haswell", "write -mcpu=VALUE"},
        {"llvm -num-cores=many", "a whole number from 1 to 1024"},
        {"llvm -opt-level=7", "the nearest is 3"},
        {"llvm -vector-width=200", "the nearest is 256"},
        {"llvm -fast-math=yes", "true or false"},
        {"llvm -opt-level=1 -opt-level=3", "given twice"},
        {"llvm -march=arch64", "did you mean 'aarch64'?"},
        {"llvm -mtriple=aarch64-linx-gnu", "did you mean 'linux'?"},
        {"llvm -mtriple=aarch64-linux-gnu -march=riscv64", "contradicts"},
        {"x86-64-linux -march=aarch64", "contradicts"},
        {"x86-64-linux -mabi=lp64", "does not apply"},
        {"riscv-64-linux -mabi=ilp32", "choose from lp64"},
        {"arm-64-linux -mfloat-abi=soft", "does not apply"},
        {"x86-64-linux-avx512 -mcpu=haswell", "which -mcpu=haswell lacks"},
        {"arm-64-linux-avx2", "a feature of x86"},
        {"llvm c", "one kind for the CPU"},
        {"host-cuda vulkan", "-run-on=vulkan"},
        {"vulkan -device='a", "not closed"},
        {R"({"kind": "llvm", "num-cores": "4"})", "not the text '4'"},
        {R"({"kind": "llvm", "num-cores": 1.5})", "not '1.5'"},
        {R"({"kind": "llvm", "mcpu": true})", "not the flag"},
        {R"({"mcpu": "haswell"})", "needs a \"kind\""},
        {R"({"kind": "llvm",})", "not valid JSON"},
    };
    for (const auto& [text, expected] : slips) {
        EXPECT_THAT(parse_target(text).error, HasSubstr(expected)) << text;
    }
}

TEST_F(Spelling, AnEditCanBeTakenBack) {
    Target target = host_target();
    for (const auto& [name, value] :
         {std::pair{"mcpu", "native"}, {"mtriple", "riscv64-linux-gnu"}, {"opt-level", "0"}}) {
        ASSERT_EQ(set_option(target, name, value), std::nullopt);
        EXPECT_EQ(target, read(fmt::format("host -{}={}", name, value)));
        ASSERT_EQ(set_option(target, name, ""), std::nullopt);
        EXPECT_EQ(target, host_target());
    }
    EXPECT_TRUE(set_option(target, "mcpu", "abacus"));
    EXPECT_TRUE(set_kind(target, "glide"));
    EXPECT_TRUE(set_feature(target, "speed", true));
    EXPECT_EQ(target, host_target());
}

TEST_F(Spelling, AnotherDeviceKeepsTheOptionsThatItShares) {
    Target target = read("host-cuda-cuda_capability_61 -run-on=vulkan -device=1");
    EXPECT_TRUE(target.runs_on_vulkan());
    ASSERT_EQ(set_kind(target, "vulkan"), std::nullopt);
    EXPECT_EQ(short_string(target), "host-vulkan -device=1");
    EXPECT_THAT(target.device_apis(), ElementsAre(DeviceApi::Vulkan));
    ASSERT_EQ(set_kind(target, ""), std::nullopt);
    EXPECT_EQ(target, host_target());
    ASSERT_EQ(set_feature(target, "opencl", true), std::nullopt);
    EXPECT_EQ(target, read("opencl"));
    EXPECT_FALSE(target.runs_on_vulkan());
}

} // namespace
} // namespace lw
