#pragma once

// How the command line, the window and the stored settings speak of formats and forms.

#include "engine/export/code/code_export.h"

#include <array>

namespace lw {

struct FormatWords {
    CodeFormat format;
    /// As `--to` takes it.
    std::string_view word;
    std::string_view title;
};

struct FormWords {
    CodeForm form;
    /// As `--form` takes it.
    std::string_view word;
    std::string_view title;
};

/// Both are in the order of their enumerations.
inline constexpr std::array<FormatWords, 7> code_formats{{
    {CodeFormat::C, "c", "C"},
    {CodeFormat::Cpp, "cpp", "C++"},
    {CodeFormat::Object, "object", "Object code"},
    {CodeFormat::Cuda, "cuda", "CUDA"},
    {CodeFormat::Hip, "hip", "HIP"},
    {CodeFormat::OpenCl, "opencl", "OpenCL"},
    {CodeFormat::Spirv, "spirv", "SPIR-V"},
}};
inline constexpr std::array<FormWords, 3> code_forms{{
    {CodeForm::Library, "library", "Library"},
    {CodeForm::Executable, "executable", "Executable"},
    {CodeForm::Server, "server", "Server"},
}};

constexpr const FormatWords& words_for(CodeFormat format) {
    return code_formats[static_cast<size_t>(format)];
}

constexpr const FormWords& words_for(CodeForm form) {
    return code_forms[static_cast<size_t>(form)];
}

std::optional<CodeFormat> code_format_named(std::string_view word);
std::optional<CodeForm> code_form_named(std::string_view word);

/// Why this is not `NAME` or `NS::NAME`, if it is not.
std::optional<std::string> fault_in_function_name(std::string_view name);

} // namespace lw
