#pragma once

#include <string>

namespace lw {

struct Lowered;
struct Pipeline;

/// The loop tree in the manner of Halide's `print_loop_nest`.
std::string nest_text(const Pipeline& pipeline, const Lowered& lowered);

} // namespace lw
