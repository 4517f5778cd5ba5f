#include "engine/live/system/files.h"
#include "tests/exports/gpu/apis.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view doubling_sketch = R"(ImageParam in(Int(32), 1, "in");
Var x("x"), xi("xi");
Func out("out");
out(x) = in(x) * 1000;
if (get_target_from_environment().has_gpu_feature()) out.gpu_tile(x, xi, 4);
)";

using GpuHost = ApiTest;

TEST_P(GpuHost, KeepsTheProtocolAndSurvivesEveryFailure) {
    ASSERT_EQ(export_for(scratch, api(), mock_file("probe.gen"), {}).status, 0);
    // OpenCL's drivers leak, and each failure costs them a compilation.
    build_export(scratch, api(), {api().is_mocked() ? std::string(sanitizers) : "", true});
    must_run(scratch, fmt::format("./program layouts reuse callers reports profile limits {}",
                                  api().is_mocked()                       ? "mock_devices failures"
                                  : std::getenv("LOOPWRIGHT_ALL_CASES") ? "failures"
                                                                          : ""));
}

TEST_P(GpuHost, BuildsWithCMakeAndAsCpp) {
    ASSERT_EQ(export_for(scratch, api(), mock_file("probe.gen"), {"--form", "executable"}).status, 0);
    must_run(scratch, fmt::format("cmake -S out -B build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
                                  "'-DCMAKE_C_FLAGS={}' && cmake --build build && test -x build/probe",
                                  strict_warnings));
    must_run(scratch, fmt::format("c++ -x c++ -std=c++17 -fsyntax-only {} out/probe.c "
                                  "$(grep -m 1 -o -e '-isystem [^ ]*' build/compile_commands.json)",
                                  strict_warnings));
}

INSTANTIATE_TEST_SUITE_P(, GpuHost, testing::ValuesIn(gpu_apis()), testing::PrintToStringParamName());

using GpuKernelText = ApiTest;

TEST_P(GpuKernelText, IsDumpedLoadedAndBuiltWithOptions) {
    build_executable(scratch, api(), scratch.write("a.sketch", doubling_sketch));
    const auto run = [&](const std::string& options) {
        return run_shell(scratch, "./program in=values:1,2,3,4 --extents 4 out=out.npy " + options);
    };
    const std::string file = "edited/kernels/probe." + api().extension;
    ASSERT_EQ(run("--dump-kernels edited/kernels").status, 0);
    const std::string text = read_file(scratch.path(file));
    EXPECT_EQ(text, read_file(scratch.path("out/probe." + api().extension)));

    scratch.write(file, "\xEF\xBB\xBF" + replaced(text, "1000", "FACTOR"));
    EXPECT_THAT(run("--load-kernels edited/kernels").err,
                AllOf(HasSubstr("cannot build the loaded probe."), HasSubstr("FACTOR")));
    const std::string generated = read_file(scratch.path("out.npy"));
    EXPECT_EQ(run("--load-kernels edited/kernels --build-option=-DFACTOR=7").status, 0);
    // The mock runs the generated kernels whatever was compiled.
    EXPECT_EQ(read_file(scratch.path("out.npy")) == generated, api().is_mocked());
    EXPECT_THAT(run("--dump-kernels edited/kernels").err, HasSubstr("holds other kernels"));
    EXPECT_THAT(run("--load-kernels nowhere").err, HasSubstr("cannot read 'nowhere/probe."));
    EXPECT_THAT(run_shell(scratch, "HL_GPU_DEVICE=17 ./program --extents 4").err, HasSubstr("device '17'; the devices"));
}

INSTANTIATE_TEST_SUITE_P(, GpuKernelText, testing::ValuesIn(gpu_apis()), testing::PrintToStringParamName());

TEST(GpuExport, WarnsIfNoKernelIsLaunched) {
    const Scratch scratch;
    const Api& opencl = gpu_apis()[2];
    const std::string source = scratch.write("a.sketch", replaced(std::string(doubling_sketch), "if (", "if (!"));
    const Outcome outcome = export_for(scratch, opencl, source, {"--form", "executable"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning"), HasSubstr("launches no kernel")));
    if (opencl.is_installed()) {
        build_export(scratch, opencl);
        must_run(scratch, "HL_GPU_DEVICE=none ./program --extents 4");
    }
}

TEST(GpuExport, AKernelWithoutThreadLoopsLeavesItsGroupSizeToTheRun) {
    const Scratch scratch;
    const std::string source =
        scratch.write("a.sketch", replaced(std::string(doubling_sketch), "gpu_tile(x, xi, 4)", "gpu_blocks(x)"));
    const std::string target = R"({"kind": "cuda", "default-group-size": 48})";
    const Outcome outcome = export_for(scratch, gpu_apis()[0], source, {"--target", target});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(read_file(scratch.path("out/probe.cu")), HasSubstr("blockDim.x"));
    EXPECT_THAT(read_file(scratch.path("out/probe_kernels.h")), HasSubstr("lw_text_of_kernels, 1, 48}"));
}

} // namespace
} // namespace lw
