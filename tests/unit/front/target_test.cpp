#include "engine/target/target.h"
#include "tests/unit/front/reading.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

Target target_named(std::string_view text) {
    return parse_target(text).target.value();
}

TEST(Target, StringsRoundTrip) {
    EXPECT_EQ(target_named("host"), host_target());
    EXPECT_EQ(target_named(to_string(host_target())), host_target());
    EXPECT_EQ(to_string(target_named("linux-fma-x86-avx2-64")), "x86-64-linux-avx2-fma");
    EXPECT_EQ(target_named("no_asserts"), target_named("host-no_asserts"));
}

TEST(Target, BadStringsSayWhy) {
    EXPECT_THAT(parse_target("host-vulcan").error, HasSubstr("did you mean 'vulkan'?"));
    EXPECT_THAT(parse_target("x86-arm").error, HasSubstr("'arm' contradicts"));
    EXPECT_THAT(parse_target("avx2-host").error, HasSubstr("must come first"));
    EXPECT_FALSE(parse_target("host-").target);
}

TEST(Target, VectorSizesFollowFeatures) {
    EXPECT_EQ(target_named("x86-64-linux-sse41").natural_vector_size(4, true), 4);
    EXPECT_EQ(target_named("x86-64-linux-avx").natural_vector_size(4, true), 8);
    EXPECT_EQ(target_named("x86-64-linux-avx").natural_vector_size(4, false), 4);
    EXPECT_EQ(target_named("x86-64-linux-avx2").natural_vector_size(1, false), 32);
    EXPECT_EQ(target_named("x86-64-linux-avx512_skylake").natural_vector_size(2, false), 32);
    EXPECT_EQ(target_named("arm-64-osx").natural_vector_size(2, false), 8);
}

TEST(Target, FeaturesIncludeOthers) {
    const Target target = target_named("x86-64-linux-avx2");
    EXPECT_FALSE(target.has("avx"));
    EXPECT_TRUE(target.implies("sse41"));
    EXPECT_THAT(llvm_features(target), testing::AllOf(HasSubstr("+fma"), testing::Not(HasSubstr("512"))));
    EXPECT_FALSE(target.has_gpu_feature());
    EXPECT_TRUE(target_named("host-cuda").has_gpu_feature());
}

TEST(Target, WhatCannotRunIsRefused) {
    const Target machine = target_named("x86-64-linux-avx2");
    const auto why = [&](std::string_view text) {
        return why_cannot_run(target_named(text), machine).value_or("runs");
    };
    EXPECT_EQ(why("x86-64-linux-sse41-no_asserts-tune_znver3"), "runs");
    EXPECT_THAT(why("arm-64-linux"), HasSubstr("cannot run on this machine"));
    EXPECT_THAT(why("x86-64-linux-avx512"), HasSubstr("needs 'avx512'"));
    EXPECT_EQ(why("x86-64-linux-vk_int8-vulkan-strict_float-profile"), "runs");
    EXPECT_THAT(why("x86-64-linux-fma4"), HasSubstr("needs 'fma4'"));
    EXPECT_THAT(why("x86-64-linux-debug"), HasSubstr("'debug' is known, but Loopwright cannot honour it"));
    EXPECT_THAT(why("x86-64-linux-cuda"), HasSubstr("x86-64-linux-cuda -run-on=vulkan"));
    EXPECT_EQ(why("x86-64-linux-cuda -run-on=vulkan"), "runs");
    EXPECT_THAT(why("x86-64-linux cpp"), HasSubstr("'cpp' can be shown but not run"));
    EXPECT_THAT(why("x86-64-linux spirv"), HasSubstr("'spirv' can be shown but not run"));
}

TEST(Target, AFileAsksAboutDevices) {
    EXPECT_EQ(
        printed_by(R"(Target cpu("x86-64-linux"), both("x86-64-linux-cuda-opencl"), vk("x86-64-linux-vulkan-vk_int8");
        std::cout << cpu.supports_device_api(DeviceAPI::Host) << cpu.supports_device_api(DeviceAPI::Default_GPU)
                  << both.supports_device_api(DeviceAPI::CUDA) << both.supports_device_api(DeviceAPI::Vulkan) << " "
                  << (cpu.get_required_device_api() == DeviceAPI::None)
                  << (vk.get_required_device_api() == DeviceAPI::Vulkan)
                  << (get_default_device_api_for_target(both) == DeviceAPI::OpenCL)
                  << (get_default_device_api_for_target(cpu) == DeviceAPI::Host)
                  << (target_feature_for_device_api(DeviceAPI::Metal) == Target::Metal)
                  << (target_feature_for_device_api(DeviceAPI::Host) == Target::FeatureEnd)
                  << (Target::feature_from_name("avx2") == Target::AVX2) << " "
                  << vk.supports_type(UInt(8), DeviceAPI::Vulkan) << vk.supports_type(Int(16), DeviceAPI::Default_GPU)
                  << both.supports_type(Float(64), DeviceAPI::CUDA) << both.supports_type(Float(64), DeviceAPI::OpenCL)
                  << " " << host_supports_target_device(cpu) << host_supports_target_device(vk);)"),
        "1010 1111111 1010 10");
    EXPECT_THAT(printed_by("get_host_target().has_feature(Target::FeatureEnd);"), HasSubstr("no feature"));
}

TEST(Target, AFileSeesOnlyHalidesSpelling) {
    EXPECT_EQ(printed_by(R"(Target t(Target::Linux, Target::X86, 64, Target::ZnVer3, {Target::AVX2});
        std::cout << t.to_string() << " " << (Target(t.to_string()).processor_tune == Target::Processor::ZnVer3)
                  << Target::validate_target_string("llvm -num-cores=1") << " "
                  << Target("riscv-64-linux-vector_bits_256-rvv").vector_bits;)"),
              "x86-64-linux-tune_znver3-avx2 10 256");
}

} // namespace
} // namespace lw
