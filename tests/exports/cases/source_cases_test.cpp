// Exports the cases as source, and runs them. Each build takes a spread of its own, or all with LOOPWRIGHT_ALL_CASES.

#include "tests/exports/toolchain.h"

#include <fmt/core.h>

namespace lw {
namespace {

struct SourceCase : testing::TestWithParam<std::filesystem::path> {
    void expect_right(const std::string& format, const std::string& compiler, const std::string& flags) {
        if (!has_program(compiler)) {
            GTEST_SKIP() << compiler << " is not installed";
        }
        expect_right_when_exported(GetParam(), {format, fmt::format("{} {} {} *.{} -o program -lm -pthread", compiler,
                                                                    strict_warnings, flags, format)});
    }
};

struct SourceWithGcc : SourceCase {};

TEST_P(SourceWithGcc, AgreesWithHalide) {
    expect_right("c", "gcc", "-O2 -march=native -fopenmp");
}

INSTANTIATE_TEST_SUITE_P(, SourceWithGcc, testing::ValuesIn(spread_of(cases_with_results(), 12, 0)), case_name);

struct SourceWithClang : SourceCase {};

TEST_P(SourceWithClang, AgreesWithHalide) {
    expect_right("c", "clang-19", "-std=c11 -O2 -march=native -fopenmp");
}

INSTANTIATE_TEST_SUITE_P(, SourceWithClang, testing::ValuesIn(spread_of(cases_with_results(), 24, 2)), case_name);

struct SourceSanitizedByGcc : SourceCase {};

TEST_P(SourceSanitizedByGcc, AgreesWithHalide) {
    expect_right("c", "gcc", fmt::format("-std=c11 -O1 -fopenmp {}", sanitizers));
}

INSTANTIATE_TEST_SUITE_P(, SourceSanitizedByGcc, testing::ValuesIn(spread_of(cases_with_results(), 24, 5)), case_name);

struct SourceSanitizedByClang : SourceCase {};

// Optimising a large sorting network with all its checks takes clang many minutes.
TEST_P(SourceSanitizedByClang, AgreesWithHalide) {
    expect_right("c", "clang-19", fmt::format("-march=native {}", sanitizers));
}

INSTANTIATE_TEST_SUITE_P(, SourceSanitizedByClang, testing::ValuesIn(spread_of(cases_with_results(), 24, 9)),
                         case_name);

struct SourceWithPlainVectors : SourceCase {};

TEST_P(SourceWithPlainVectors, AgreesWithHalide) {
    expect_right("c", "gcc", "-DLW_PLAIN_VECTORS");
}

INSTANTIATE_TEST_SUITE_P(, SourceWithPlainVectors, testing::ValuesIn(spread_of(cases_with_results(), 24, 15)),
                         case_name);

struct SourceAsCpp : SourceCase {};

TEST_P(SourceAsCpp, AgreesWithHalide) {
    expect_right("cpp", "g++", "-std=c++17 -O1 -march=native -fopenmp");
}

INSTANTIATE_TEST_SUITE_P(, SourceAsCpp, testing::ValuesIn(spread_of(cases_with_results(), 24, 19)), case_name);

} // namespace
} // namespace lw
