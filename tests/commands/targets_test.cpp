#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace lw {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view branching_sketch = R"(Var x("x"), xo("xo"), xi("xi");
Func ramp("ramp");
ramp(x) = x * 0.5f;
Target target = get_target_from_environment();
std::cout << "for " << target.to_string() << "\n";
if (target.has_feature(Target::CUDA)) {
    ramp.gpu_tile(x, xo, xi, 32, TailStrategy::Auto, DeviceAPI::CUDA);
} else if (target.has_gpu_feature()) {
    ramp.gpu_tile(x, xo, xi, 8);
} else {
    ramp.vectorize(x, target.natural_vector_size<float>());
}
ramp.realize({64});
)";

class TargetCommands : public testing::Test {
protected:
    TargetCommands() { scratch_.write("ramp.cpp", branching_sketch); }

    Outcome run(std::vector<std::string> words) { return run_loopwright(scratch_, std::move(words)); }
    Outcome show(const std::string& view, const std::string& target) {
        return run({"show", "ramp.cpp", "--view", view, "--target", target});
    }
    void expect_failure(const Outcome& outcome, int status, const std::string& cause) {
        EXPECT_EQ(outcome.status, status) << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
    }

    Scratch scratch_;
};

TEST_F(TargetCommands, TargetsListsKindsOptionsHostAndDevices) {
    EXPECT_THAT(run({"targets"}).out,
                AllOf(HasSubstr("opencl"), HasSubstr("-num-cores"), HasSubstr("\nHost\n"), HasSubstr("Vulkan device")));
    const auto all = nlohmann::json::parse(run({"targets", "--json"}).out);
    EXPECT_EQ(all["kinds"][0]["name"], "llvm");
    EXPECT_EQ(all["kinds"][0]["options"][0]["name"], "mcpu");
    EXPECT_EQ(all["devices"].empty(), all["devices_problem"].is_string());
    for (const auto& device : all["devices"]) {
        EXPECT_EQ(device["usable"], device["problem"].is_null());
        if (device["usable"]) {
            const auto one = nlohmann::json::parse(run({"targets", "--json", "--device", device["number"].dump()}).out);
            EXPECT_EQ(one["devices"], nlohmann::json::array({device}));
        }
    }
    EXPECT_EQ(run({"targets", "--device", "abacus"}).status, 1);
    EXPECT_EQ(run({"run", "ramp.cpp", "--target", all["host"]["target"]}).status, 0);
}

TEST_F(TargetCommands, TargetsDescribesOneTarget) {
    const auto one = nlohmann::json::parse(run({"targets", "--json", "--target", "llvm -march=riscv64"}).out);
    EXPECT_EQ(one["arch"], "riscv");
    EXPECT_EQ(one["runs"], false);
    EXPECT_EQ(one["options"]["opt-level"], 2);
    EXPECT_THAT(one["processors"].dump(), HasSubstr("sifive-u74"));
}

TEST_F(TargetCommands, TheFileSeesWhatTheOptionsMake) {
    const Outcome haswell = show("loops", R"({"kind": "x86-64-linux", "mcpu": "haswell", "num-cores": 1})");
    EXPECT_EQ(haswell.err, "for x86-64-linux-avx-avx2-f16c-fma-sse41\n");
    EXPECT_EQ(haswell.out, show("loops", "x86-64-linux -vector-width=256").out);
    EXPECT_NE(haswell.out, show("loops", "x86-64-linux").out);
}

TEST_F(TargetCommands, ASlipIsWrongUsage) {
    expect_failure(show("loops", "llvm -mcup=haswell"), 2, "did you mean 'mcpu'?");
    expect_failure(run({"targets", "--target", "vulcan"}), 2, "did you mean 'vulkan'?");
    expect_failure(run({"run", "ramp.cpp", "--device", "0"}), 2, "add --target host-vulkan");
    expect_failure(show("glsl", "host"), 2, "add --target host-vulkan");
}

TEST_F(TargetCommands, AnotherMachineIsShownButNotRun) {
    EXPECT_THAT(show("asm", "riscv-64-linux").out, HasSubstr("fmul.s"));
    EXPECT_THAT(show("llvm", "wasm-32-wasmrt").out, HasSubstr("fmul"));
    for (const char* command : {"run", "bench", "verify"}) {
        expect_failure(run({command, "ramp.cpp", "--target", "riscv-64-linux"}), 1, "cannot run on this machine");
    }
    expect_failure(show("asm", "c"), 1, "has no LLVM or assembly");
}

TEST_F(TargetCommands, AFeatureThatIsNotHonouredIsNamed) {
    const Outcome shown = show("loops", "host-tsan");
    EXPECT_EQ(shown.status, 0);
    EXPECT_THAT(shown.err, HasSubstr("warning: Halide's target feature 'tsan' is known"));
    expect_failure(run({"run", "ramp.cpp", "--target", "host-tsan"}), 1, "'tsan' is known");
}

TEST_F(TargetCommands, AnotherGpuShowsItsBranchAndPointsToVulkan) {
    EXPECT_THAT(show("loops", "host-cuda").out, HasSubstr("32 threads"));
    EXPECT_THAT(show("loops", "metal").out, HasSubstr("8 threads"));
    EXPECT_THAT(show("glsl", "host-cuda").out, HasSubstr("local_size_x = 32"));
    EXPECT_THAT(show("spirv", "spirv").out, HasSubstr("OpEntryPoint"));
    expect_failure(run({"run", "ramp.cpp", "--target", "host-cuda"}), 1, "\"host-cuda -run-on=vulkan\"");
}

TEST_F(TargetCommands, TheDefaultGroupSizeGathersBlocksThatHaveNoThreads) {
    scratch_.write("ramp.cpp", "Var x; Func ramp; ramp(x) = x; ramp.gpu_blocks(x); ramp.realize({100});");
    EXPECT_THAT(show("glsl", "host-vulkan").out, HasSubstr("local_size_x = 1)"));
    EXPECT_THAT(show("glsl", "host-vulkan -default-group-size=16").out, HasSubstr("local_size_x = 16)"));
    EXPECT_EQ(run({"verify", "ramp.cpp", "--target", "host-vulkan -default-group-size=16"}).status, 0);
}

TEST_F(TargetCommands, BenchTellsWhatTheDeviceDid) {
    const auto bench = [&](const char* target) {
        return nlohmann::json::parse(run({"bench", "ramp.cpp", "--json", "--runs", "2", "--target", target}).out);
    };
    EXPECT_FALSE(bench("host").contains("device"));
    const auto device = bench("host-vulkan -device=lavapipe")["device"];
    EXPECT_THAT(device["name"].get<std::string>(), HasSubstr("llvmpipe"));
    EXPECT_EQ(device["software"], true);
    ASSERT_EQ(device["work"].size(), 2);
    const auto& dispatch = device["work"][0];
    EXPECT_EQ(dispatch["kind"], "dispatch");
    EXPECT_EQ(dispatch["stages"], nlohmann::json::array({"ramp"}));
    EXPECT_EQ(dispatch["count"], 1);
    EXPECT_EQ(dispatch["in_total"], true);
    const auto& copy = device["work"][1];
    EXPECT_EQ(copy["kind"], "copy_to_host");
    EXPECT_EQ(copy["bytes"], 64 * sizeof(float));
    EXPECT_EQ(copy["in_total"], false);
}

} // namespace
} // namespace lw
