#pragma once

// What stands before the loops.

#include "engine/analysis/plain_loops/c_expressions.h"
#include "engine/analysis/plain_loops/sized_program.h"

namespace lw::plain {

Listing::Line line_of(int depth, Phrase phrase);
Phrase comment_of(std::string_view text);

/// The constants' arrays, then the head of the function with its brace. It gives all of these their names.
std::vector<Listing::Line> opening_lines(const Pipeline& pipeline, const SizedProgram& program, Names& names);
/// Comments that say what those of the helpers mean whose names do not.
std::vector<Listing::Line> helper_notes(const std::set<std::string_view>& helpers);

} // namespace lw::plain
