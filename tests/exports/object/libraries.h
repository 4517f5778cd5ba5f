#pragma once

#include "tests/exports/toolchain.h"

#include <algorithm>

namespace lw::object_tests {

/// Writes NAME.cpp in the scratch folder and exports it there, as NAME.h and NAME.a.
void export_library(const Scratch& scratch, const std::string& name, const std::string& text,
                    const std::string& target = "host");

/// Builds the program `caller` from C++ that needs only the headers and archives in the folder.
void build_caller(const Scratch& scratch, const std::string& text, const std::string& flags = "");

struct Machine {
    std::string target;
    /// The beginnings of the command lines that build a program for it, and that run one.
    std::string compiler;
    std::string runner;
};

template <typename Row>
std::string named_by_target(const testing::TestParamInfo<Row>& info) {
    std::string name = info.param.target;
    std::ranges::replace(name, '-', '_');
    return name;
}

/// Exports a case or a workload as a program, and builds and runs that.
void expect_result_as_object(const std::filesystem::path& source, const Machine& machine);

/// C++ for callers: `Image<T>`, a buffer of up to two dimensions that owns its elements, and `CHECK`, which ends the
/// program with a message unless its condition holds. It goes after a pipeline's header.
extern const char* const caller_support;

/// `brighten(const halide_buffer_t* input, uint8_t gain, halide_buffer_t* output)` gives `(input(x, y) +
/// input(x + 1, y)) * gain` in uint16, through a stage `pairs` at the root. Its gain must be at most 100.
extern const char* const brighten;

/// `everything(int32_t n, halide_buffer_t* output)` uses every service of the runtime, and a few of the C library.
/// With `async`, two of its stages have threads of their own.
std::string everything(bool async);
/// C that calls it, and what that prints if all is right.
extern const char* const caller_of_everything;
extern const char* const output_of_everything;

} // namespace lw::object_tests
