#include "engine/target/target.h"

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
    EXPECT_THAT(why("x86-64-linux-vk_int8-vulkan"), HasSubstr("GPU targets such as 'vulkan'"));
    EXPECT_THAT(why("x86-64-linux-strict_float"), HasSubstr("'strict_float' is not supported"));
}

} // namespace
} // namespace lw
