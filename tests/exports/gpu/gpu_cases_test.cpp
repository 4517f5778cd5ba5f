#include "tests/exports/gpu/apis.h"

namespace lw {
namespace {

class GpuCase : public testing::TestWithParam<std::filesystem::path> {
protected:
    static void expect_result_on(const Api& api) {
        if (!api.is_installed()) {
            GTEST_SKIP() << api.format << " is not installed";
        }
        const std::filesystem::path& source = GetParam();
        expect_stored_result(source, stored_for_gpu(source), [&](const Scratch& scratch, auto words) {
            build_executable(scratch, api, source);
            words.insert(words.end(), {"--extents", extents_on_gpu(source)});
            return HasFailure() ? Outcome{.status = 1} : run_export(scratch, words);
        });
    }
};

class CudaCase : public GpuCase {};
class HipCase : public GpuCase {};
class OpenClCase : public GpuCase {};

TEST_P(CudaCase, CompilesAndGivesItsResultOnTheMock) {
    expect_result_on(gpu_apis()[0]);
}

TEST_P(HipCase, CompilesAndGivesItsResultOnTheMock) {
    expect_result_on(gpu_apis()[1]);
}

TEST_P(OpenClCase, GivesItsResult) {
    expect_result_on(gpu_apis()[2]);
}

INSTANTIATE_TEST_SUITE_P(, CudaCase, testing::ValuesIn(spread_of(gpu_pipelines(), 100, 7)), case_name);
INSTANTIATE_TEST_SUITE_P(, HipCase, testing::ValuesIn(spread_of(gpu_pipelines(), 100, 35)), case_name);
INSTANTIATE_TEST_SUITE_P(, OpenClCase, testing::ValuesIn(spread_of(gpu_pipelines(), 11)), case_name);

} // namespace
} // namespace lw
