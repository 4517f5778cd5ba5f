#pragma once

// Algorithms that put every operator to edge values, for holding an export against the JIT.

#include "tests/support/process.h"

namespace lw {

/// A sketch without a schedule. Its output is `out`, over x, perhaps y, and last c, which picks what is worked out.
struct Meaning {
    std::string algorithm;
    std::string extents;
    /// The data of its input `in`, if it has one.
    SharedArray input;
    std::string target = "host";
};

Meaning integer_operators();
Meaning strict_floats();
Meaning functions_of_floats();

/// Is given the file with the scheduled sketch, and the words for running it.
using ExportRunner = std::function<Outcome(const std::string& sketch, const std::vector<std::string>& words)>;

void expect_same_as_unscheduled(const Scratch& scratch, const Meaning& meaning, const std::string& schedule,
                                const ExportRunner& run);

} // namespace lw
