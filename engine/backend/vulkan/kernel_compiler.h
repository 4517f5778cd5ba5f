#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/device/kernel_code.h"
#include "engine/target/target.h"

#include <map>
#include <stop_token>
#include <unordered_map>

namespace lw {

/// GLSL that stands in for generated kernels, by their place in `kernels_in`. `check_kernel_file` has passed it.
using EditedKernels = std::map<int, std::string>;

struct CompiledKernels {
    /// In the order of `kernels_in`.
    std::vector<KernelCode> kernels;
    /// Distinct modules.
    int compiled = 0;
    int cached = 0;
};

/// Turns Kernels into SPIR-V 1.3, for Vulkan 1.1 and later, and remembers the modules. For one thread at a time.
class KernelCompiler {
public:
    /// The first one in a process waits while glslang builds its tables, so make it when Vulkan is first wanted.
    KernelCompiler();

    /// Without `has_float_atomics`, in buffers and in shared memory, floats are added by compare-and-swap.
    /// Throws Cancelled.
    CompiledKernels compile(const Ir& ir, StmtId program, const Target& target, bool has_float_atomics,
                            const std::stop_token& stop = {}, const EditedKernels& edited = {});

private:
    /// By key.
    std::unordered_map<std::string, std::shared_ptr<const KernelModule>> modules_;
};

} // namespace lw
