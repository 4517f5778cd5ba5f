#pragma once

// What passes between us and resources/confirm/runner.cpp, through the files of one folder.

#include "engine/live/results.h"

#include <filesystem>

namespace lw {

/// What Halide made of a version.
struct NativeRun {
    /// Of Halide's lowering and code generation.
    double compile_ms = 0;
    /// As in a MeasuredResult.
    double run_ms = 0;
    double spread = 0;
    int runs = 0;
    std::vector<SharedArray> outputs;
};

/// The target as Halide spells it.
std::string target_for_halide(const LoweredResult& version);

// Both throw DataError.

/// Asks for a run with the arguments of ours.
void write_plan(const MeasuredResult& ours, const std::filesystem::path& folder);
NativeRun read_answer(const MeasuredResult& ours, const std::filesystem::path& folder);

} // namespace lw
