#include "tests/exports/object/libraries.h"

namespace lw::object_tests {
namespace {

using ObjectCase = testing::TestWithParam<std::filesystem::path>;

TEST_P(ObjectCase, GivesTheStoredResult) {
    expect_result_as_object(GetParam(), {"host", "cc", ""});
}

INSTANTIATE_TEST_SUITE_P(, ObjectCase, testing::ValuesIn(spread_of(cases_with_results(), 30, 11)), case_name);

} // namespace
} // namespace lw::object_tests
