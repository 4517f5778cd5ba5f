#include "engine/export/code/spirv/spirv_export.h"

#include "engine/backend/vulkan/spirv.h"
#include "engine/export/code/library/texts.h"
#include "engine/export/code/spirv/description.h"

#include <fmt/format.h>

namespace lw {
namespace {

ExportedFile glsl_file(const Subject& subject, const NamedKernel& kernel) {
    Listing listing;
    add_c_text(listing, opening_comment(subject, fmt::format("the source of {}.spv", file_stem(subject, kernel))));
    listing.lines.insert(listing.lines.end(), kernel.glsl.text.lines.begin(), kernel.glsl.text.lines.end());
    return {file_stem(subject, kernel) + ".comp", to_text(listing), listing};
}

ExportedFile module_file(const Subject& subject, const NamedKernel& kernel) {
    std::vector<uint32_t> words = compile_glsl(shader_text(kernel.glsl.text), false);
    add_remark(words, export_mark);
    return {file_stem(subject, kernel) + ".spv",
            std::string(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes())};
}

} // namespace

void add_spirv(const Subject& subject, Package& package) {
    Program& program = subject.program;
    const std::vector<NamedKernel> kernels = named_kernels(program.pipeline(), *program.lowered, program.target);
    if (subject.form != CodeForm::Library) {
        program.front.diagnostics.error({}, "SPIR-V has no host code, and so cannot be a program or a server");
        return;
    }
    if (kernels.empty()) {
        program.front.diagnostics.error({}, "there is no kernel to export: nothing in the schedule runs on the GPU")
            .note({}, "gpu_tile makes a stage a kernel, and --to c exports a schedule for the CPU");
        return;
    }
    for (const NamedKernel& kernel : kernels) {
        package.files.push_back(glsl_file(subject, kernel));
    }
    package.files.push_back({subject.name + ".json", describe_launches(subject, kernels)});
    std::vector<std::string> modules;
    for (const NamedKernel& kernel : kernels) {
        package.files.push_back(module_file(subject, kernel));
        modules.push_back("${CMAKE_CURRENT_SOURCE_DIR}/" + package.files.back().name);
    }
    package.cmake.push_back(fmt::format("add_library({0} INTERFACE)\n"
                                        "set_target_properties({0} PROPERTIES\n"
                                        "  INTERFACE_SPIRV_DESCRIPTION \"${{CMAKE_CURRENT_SOURCE_DIR}}/{1}.json\"\n"
                                        "  INTERFACE_SPIRV_MODULES \"{2}\")",
                                        subject.library_target, subject.name, fmt::join(modules, ";")));
}

} // namespace lw
