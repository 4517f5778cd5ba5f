#pragma once

#include "tests/stored/cases.h"

namespace lw {

/// What exported code must compile under in silence.
constexpr std::string_view strict_warnings = "-Wall -Wextra -Werror";
constexpr std::string_view sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all";

/// Whether it is on the PATH.
bool has_program(const std::string& name);
/// The folder of `HalideRuntime.h`, if Halide is installed where the benchmarks put it or `HALIDE_ROOT` says.
std::optional<std::string> halide_headers();

/// Every `one_in`th of them, or all if `LOOPWRIGHT_ALL_CASES` is set.
std::vector<std::filesystem::path> spread_of(std::vector<std::filesystem::path> cases, int one_in, int first = 0);

/// How a case becomes a program.
struct CaseBuild {
    std::string format;
    /// A command line that makes `program` of the exported files, which are called `program.c` and so on.
    std::string compile;
    std::string target = "host";
    /// What stands before the program in its command line.
    std::string runner;
};

/// The CPU cases that are no errors, and the workloads.
std::vector<std::filesystem::path> cases_with_results();
/// Exports it as an executable, builds and runs that, and holds the outputs against Halide's.
void expect_right_when_exported(const std::filesystem::path& source, const CaseBuild& build);

/// Runs a command line in the scratch folder, and gives its output. It fails the test if the command does.
std::string must_run(const Scratch& scratch, const std::string& command);

} // namespace lw
