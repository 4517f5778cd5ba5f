#pragma once

// A kernel as a file that people edit: a few lines of comment, and then its GLSL. The last of those lines has two
// hashes, one of all that a launch gives the kernel and one of the GLSL as it was generated.

#include "engine/backend/vulkan/named_kernels.h"

namespace lw {

constexpr std::string_view kernel_file_extension = ".comp";

std::string kernel_file_text(const Ir& ir, const NamedKernel& kernel);

/// Whether a text is as it was dumped, from any kernel, so that nothing is lost with it.
bool is_as_dumped(std::string_view text);

struct KernelFileProblem {
    bool is_error = true;
    /// From 1, or 0 for the file as a whole.
    int line = 0;
    std::string message;
};

/// Compiles a text that is to stand in for a kernel, and holds it against what a launch of that gives.
std::vector<KernelFileProblem> check_kernel_file(const Ir& ir, const NamedKernel& kernel, const std::string& text);

} // namespace lw
