#include "engine/backend/vulkan/kernel_listings.h"

#include "engine/backend/source/printer.h"
#include "engine/backend/vulkan/named_kernels.h"
#include "engine/backend/vulkan/spirv.h"
#include "engine/base/cancel.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace lw {
namespace {

/// A line of this text that comes from where another does.
Listing::Line line_like(const Listing::Line& other, int depth, Phrase phrase) {
    return {.depth = depth,
            .text = std::move(phrase.text),
            .tokens = std::move(phrase.tokens),
            .stmt = other.stmt,
            .place = other.place,
            .stage = other.stage,
            .span = other.span};
}

/// Each kernel's lines fold under its heading.
Listing list_kernels(const Pipeline& pipeline, const Lowered& lowered, const Target& target, std::string_view comment,
                     const std::stop_token& stop, const std::function<Listing(Listing)>& from_glsl) {
    Listing listing;
    int number = 0;
    for (NamedKernel& kernel : named_kernels(pipeline, lowered, target, stop)) {
        throw_if_stopped(stop);
        Listing glsl = std::move(kernel.glsl.text);
        if (number > 0) {
            listing.lines.push_back(line_like(glsl.lines[0], 0, {}));
        }
        Phrase heading;
        const std::string words = fmt::format("kernel {}: {}", ++number, fmt::join(kernel.stages, ", "));
        heading << Phrase::comment(fmt::format("{} {}", comment, source::as_comment(words)));
        listing.lines.push_back(line_like(glsl.lines[0], 0, std::move(heading)));
        for (Listing::Line& line : from_glsl(std::move(glsl)).lines) {
            ++line.depth;
            listing.lines.push_back(std::move(line));
        }
    }
    return listing;
}

std::vector<std::string> words_in(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), std::istream_iterator<std::string>()};
}

Phrase styled_instruction(const std::vector<std::string>& words) {
    Phrase phrase;
    const size_t opcode = words.size() > 2 && words[1] == "=" ? 2 : 0;
    const bool has_type = opcode == 2 && !words[2].starts_with("OpType");
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        phrase << (i == 0 ? "" : " ");
        if (i == opcode) {
            phrase << Phrase::keyword(word);
        } else if (has_type && i == 3 && word[0] == '%') {
            phrase << Phrase::type(word);
        } else if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) {
            phrase << Phrase::number(word);
        } else if (i == 5 && words[2] == "OpExtInst") {
            phrase << Phrase::call(word);
        } else {
            phrase << word;
        }
    }
    return phrase;
}

std::string disassembly_of(const Listing& glsl) {
    std::string text;
    const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    if (!tools.Disassemble(compile_glsl(shader_text(glsl), true), &text,
                           SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES)) {
        throw InternalError("a kernel's SPIR-V cannot be disassembled");
    }
    return text;
}

/// Each instruction comes from the line of GLSL that the last OpLine named.
Listing spirv_of(const Listing& glsl) {
    Listing listing;
    Phrase declarations;
    declarations << Phrase::comment("; names, types and constants");
    listing.lines.push_back(line_like(glsl.lines[0], 0, std::move(declarations)));
    listing.lines.back().starts_folded = true;

    size_t from = 0;
    int depth = 1;
    std::istringstream text(disassembly_of(glsl));
    for (std::string line; std::getline(text, line);) {
        const std::vector<std::string> words = words_in(line);
        const std::string& opcode = words[words.size() > 2 && words[1] == "=" ? 2 : 0];
        if (opcode == "OpLine") {
            from = std::clamp<size_t>(std::stoul(words[2]), 1, glsl.lines.size()) - 1;
        } else if (opcode != "OpModuleProcessed" && opcode != "OpString" && opcode != "OpSource") {
            const bool is_edge = opcode == "OpFunction" || opcode == "OpFunctionEnd";
            const int own_depth = is_edge ? 0 : opcode == "OpLabel" ? 1 : depth;
            listing.lines.push_back(line_like(glsl.lines[from], own_depth, styled_instruction(words)));
            listing.lines.back().starts_folded = opcode == "OpFunction" && words[0] != "%main";
            depth = is_edge || opcode == "OpLabel" ? own_depth + 1 : depth;
        }
    }
    return listing;
}

} // namespace

Listing list_glsl(const Pipeline& pipeline, const Lowered& lowered, const Target& target, const std::stop_token& stop) {
    return list_kernels(pipeline, lowered, target, "//", stop, std::identity());
}

Listing list_spirv(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                   const std::stop_token& stop) {
    return list_kernels(pipeline, lowered, target, ";", stop, spirv_of);
}

} // namespace lw
