#pragma once

// What a library says of itself, as numbers for any format and as C. `resources/export/runtime/interface.h` and
// `run.h` have the structs that they fill.

#include "engine/export/code/subject.h"
#include "engine/lower/standalone/facts.h"

namespace lw {

LibraryFacts facts_of(const Subject& subject);

/// `{halide_type_uint, 8, 1}`.
std::string type_initializer(const ArgumentFacts& argument);

/// Defines `lw_metadata` and `lw_this_pipeline`, after `lw_compute` and `lw_query`. `device` is the name of an
/// `lw_device`, or empty.
std::string metadata_as_c(const Subject& subject, std::string_view device);

} // namespace lw
