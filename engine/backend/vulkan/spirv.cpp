#include "engine/backend/vulkan/spirv.h"

#include "engine/base/diagnostics.h"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/spirv.hpp>

#include <cstring>
#include <limits>
#include <mutex>

namespace lw {
namespace {

std::vector<uint32_t> run_glslang(const char* letters, bool with_lines) {
    static std::once_flag started;
    std::call_once(started, glslang::InitializeProcess);

    // The device's own limits are checked before a launch, where the directive can be blamed.
    TBuiltInResource limits = *GetDefaultResources();
    limits.maxComputeWorkGroupSizeX = std::numeric_limits<int>::max();
    limits.maxComputeWorkGroupSizeY = std::numeric_limits<int>::max();
    limits.maxComputeWorkGroupSizeZ = std::numeric_limits<int>::max();

    glslang::TShader shader(EShLangCompute);
    shader.setStrings(&letters, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    if (!shader.parse(&limits, 450, false, rules)) {
        throw GlslError(shader.getInfoLog());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) {
        throw GlslError(program.getInfoLog());
    }
    glslang::SpvOptions options;
    options.generateDebugInfo = with_lines;
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words, &options);
    return words;
}

} // namespace

source::KernelOptions kernel_options(const Ir& ir, const Target& target, bool has_float_atomics) {
    const bool is_strict = ir.strict_float || target.has("strict_float");
    return {{.is_exact = is_strict || !target.flag("fast-math-contract"),
             .keeps_nan = is_strict || !target.flag("fast-math-nnan"),
             .may_use_reciprocals = !is_strict && target.flag("fast-math-arcp")},
            has_float_atomics};
}

std::string shader_text(const Listing& listing) {
    std::string text;
    for (const Listing::Line& line : listing.lines) {
        text.append(line.text).append("\n");
    }
    return text;
}

std::vector<uint32_t> compile_glsl(const std::string& text, bool with_lines) {
    try {
        return run_glslang(text.c_str(), with_lines);
    } catch (const GlslError& error) {
        throw InternalError(fmt::format("a kernel's GLSL does not compile: {}", error.what()));
    }
}

std::vector<uint32_t> compile_edited_glsl(const std::string& text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return run_glslang(text.c_str() + (text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), false);
}

void add_remark(std::vector<uint32_t>& module, std::string_view remark) {
    std::vector<uint32_t> instruction(2 + remark.size() / sizeof(uint32_t));
    instruction[0] = static_cast<uint32_t>(instruction.size()) << spv::WordCountShift | spv::OpSourceExtension;
    std::memcpy(&instruction[1], remark.data(), remark.size());
    auto at = module.begin() + spirv_header_words;
    while ((*at & spv::OpCodeMask) != spv::OpSource) {
        at += *at >> spv::WordCountShift;
    }
    module.insert(at, instruction.begin(), instruction.end());
}

} // namespace lw
