#pragma once

// How a version that an edit has made is held against the one that it came from.

#include "engine/live/bindings/bind.h"

namespace lw {

/// Those whose directives differ, and those that only one of them has, in the order of their definitions.
std::vector<std::string> stages_that_differ(const Pipeline& before, const Pipeline& after);

/// The same scalars, outputs and given inputs. Sets `refusal` if the program cannot run with them.
Setup same_setup(const LoweredResult& from, const Program& program, std::string& refusal);

/// Why Halide or a GPU would refuse `after`, unless that holds for `before` too. Empty if nothing speaks against it.
std::string new_objection(const LoweredResult& before, const LoweredResult& after);

/// The first message with these words, in itself or a note, if `after` has more of them than `before`.
const Diagnostic* new_warning(const LoweredResult& before, const LoweredResult& after, std::string_view words);

} // namespace lw
