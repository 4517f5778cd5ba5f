#pragma once

#include "engine/backend/source/glsl/glsl.h"
#include "engine/target/target.h"

namespace lw {

source::KernelOptions kernel_options(const Ir& ir, const Target& target, bool has_float_atomics);

/// One line of text for each of the Listing's.
std::string shader_text(const Listing& listing);

/// SPIR-V 1.3. `with_lines` adds OpLine instructions, which count the text's lines from 1, and changes nothing else.
/// Throws InternalError, since all that it is given is ours.
std::vector<uint32_t> compile_glsl(const std::string& text, bool with_lines);

} // namespace lw
