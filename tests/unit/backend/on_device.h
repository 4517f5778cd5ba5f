#pragma once

#include "engine/backend/vulkan/kernel_compiler.h"
#include "engine/runtime/executable.h"

namespace lw::test {

Target vulkan_target();

/// Why a module is not valid SPIR-V for Vulkan 1.1, or does not use just the features that its KernelCode asks for.
/// Empty if all is well.
std::string fault_in_module(const KernelCode& code);

/// Compiles the kernels, and makes them run on the device that all tests share. Throws if a module has a fault.
void give_kernels(Executable& executable, const Ir& ir, StmtId program, const Target& target);

} // namespace lw::test
