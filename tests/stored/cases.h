#pragma once

// The pipelines under tests/cases, tests/projects and tests/bench/workloads. A case has Halide's inputs and outputs in
// a .npz beside it, or an `// error: word` mark on the line to blame. `// args:` gives its command line, and
// `// tolerance:` how far rounding may move an element.

#include "tests/support/process.h"

#include <gtest/gtest.h>

#include <map>

namespace lw {

std::vector<std::filesystem::path> pipelines_under(const char* folder);
/// Without those that have only a GPU schedule.
std::vector<std::filesystem::path> cpu_pipelines();
std::vector<std::filesystem::path> gpu_pipelines();
std::string case_name(const testing::TestParamInfo<std::filesystem::path>& info);

struct CaseMark {
    int line = 0;
    std::string text;
};

std::optional<CaseMark> find_mark(const std::string& source, std::string_view mark);
/// Those of `// args:`, or else `--extents estimate`.
std::vector<std::string> words_of_case(const std::filesystem::path& source);
/// The value of `--extents` for a GPU schedule.
std::string extents_on_gpu(const std::filesystem::path& source);
double slack_of(const std::filesystem::path& source);

/// The bytes of .npy files, by names such as `in.input` and `out.result`.
using StoredArrays = std::map<std::string, std::string>;

/// Those beside a pipeline.
StoredArrays stored_arrays(std::filesystem::path source, const char* extension = ".npz");
/// A GPU schedule that does not permit the usual size has a result of its own.
StoredArrays stored_for_gpu(const std::filesystem::path& source);

/// Runs a pipeline with a `NAME=FILE` word for each input and output.
using CaseRunner = std::function<Outcome(const Scratch& scratch, std::vector<std::string> files)>;

void expect_same(const std::string& name, const Array& got, const Array& want, double slack);
void expect_stored_result(const std::filesystem::path& source, const StoredArrays& stored, const CaseRunner& run);

} // namespace lw
