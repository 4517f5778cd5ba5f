#include "tests/exports/toolchain.h"

namespace lw::object_tests {
namespace {

using ObjectCase = testing::TestWithParam<std::filesystem::path>;

TEST_P(ObjectCase, GivesTheStoredResult) {
    expect_right_when_exported(GetParam(), {"object", "cc program_main.c program.a -lpthread -lm -o program"});
}

INSTANTIATE_TEST_SUITE_P(, ObjectCase, testing::ValuesIn(spread_of(cases_with_results(), 24, 11)), case_name);

} // namespace
} // namespace lw::object_tests
