#pragma once

#include "engine/lessons/checks/algorithm_match.h"
#include "engine/live/results.h"

namespace lw::grading {

/// A sentence on the first input or scalar that one pipeline lacks, or has with another type or value. Else empty.
std::string interface_difference(const Pipeline& start, const Pipeline& own);

/// Whether two buffers are the same input, or constants with the same contents.
bool are_same_data(const BufferInfo& a, const BufferInfo& b);

/// A clause on the first output, or size of an input that the algorithm uses, in which two runs differ. Else empty.
std::string size_difference(const LoweredResult& start, const LoweredResult& own, const AlgorithmMatch& match);

} // namespace lw::grading
