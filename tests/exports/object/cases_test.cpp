#include "tests/exports/object/libraries.h"

namespace lw::object_tests {
namespace {

std::vector<std::filesystem::path> cases_and_workloads() {
    std::vector<std::filesystem::path> found = cases_with_results();
    std::ranges::copy(pipelines_under("tests/bench/workloads"), std::back_inserter(found));
    return found;
}

using ObjectCase = testing::TestWithParam<std::filesystem::path>;

TEST_P(ObjectCase, GivesTheStoredResult) {
    expect_result_as_object(GetParam(), {"host", "cc", ""});
}

INSTANTIATE_TEST_SUITE_P(, ObjectCase, testing::ValuesIn(spread_of(cases_and_workloads(), 30, 11)), case_name);

} // namespace
} // namespace lw::object_tests
