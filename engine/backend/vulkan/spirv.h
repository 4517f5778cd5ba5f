#pragma once

#include "engine/backend/source/glsl/glsl.h"
#include "engine/target/target.h"

#include <stdexcept>

namespace lw {

/// Before the first instruction of a module.
constexpr int spirv_header_words = 5;

source::KernelOptions kernel_options(const Ir& ir, const Target& target, bool has_float_atomics);

/// One line of text for each of the Listing's.
std::string shader_text(const Listing& listing);

/// SPIR-V 1.3. `with_lines` adds OpLine instructions, which count the text's lines from 1, and changes nothing else.
/// Throws InternalError, since all that it is given is ours.
std::vector<uint32_t> compile_glsl(const std::string& text, bool with_lines);

/// Its text is glslang's log.
struct GlslError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The same for a text of the user's. Throws GlslError.
std::vector<uint32_t> compile_edited_glsl(const std::string& text);

/// Adds a remark that tools show, and that changes nothing.
void add_remark(std::vector<uint32_t>& module, std::string_view remark);

} // namespace lw
