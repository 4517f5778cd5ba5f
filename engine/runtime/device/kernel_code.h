#pragma once

#include "engine/ir/expr.h"

#include <memory>
#include <string>
#include <vector>

namespace lw {

/// What a device may lack.
enum class DeviceFeature : uint8_t {
    Int8,
    Int16,
    Int64,
    Float64,
    Storage8,
    Storage16,
    Int64Atomics,
    SharedInt64Atomics,
    FloatAtomicAdd,
    SharedFloatAtomicAdd,
};

/// A SPIR-V module with the entry point `main`. Kernels that are alike share one.
struct KernelModule {
    /// Equal exactly if the modules are.
    std::string key;
    std::vector<uint32_t> words;
};

/// A compiled Kernel, and all that a launch must give it. The expressions are scalars that the host can evaluate where
/// the Kernel stands. Everything is in descriptor set 0.
struct KernelCode {
    struct Binding {
        BufferId buffer;
        bool reads = false;
        bool writes = false;
    };

    /// Takes 8 bytes if its type does, and else 4: a narrow integer or a bool is widened.
    struct Argument {
        Expr value;
        int offset = 0;
    };

    struct Need {
        DeviceFeature feature = DeviceFeature::Int8;
        /// The first statement that needs it.
        StmtId stmt;
    };

    /// The status block is 32-bit words that start as zero. The first thread with something to report puts in word 0
    /// one more than its index in `reports`, and from word 2 on the values of a Check, two words each as the payload of
    /// a Scalar. A For in `reports` is a loop that the device cut short.
    static constexpr int status_binding = 0;
    /// A uniform block with the arguments, unless they are push constants.
    static constexpr int arguments_binding = 1;
    static constexpr int first_buffer_binding = 2;

    StmtId kernel;
    std::shared_ptr<const KernelModule> module;
    /// Storage buffers, each bound from its element at the mins.
    std::vector<Binding> buffers;
    std::vector<Argument> arguments;
    int argument_bytes = 0;
    bool has_push_constants = true;
    /// Of int32, by constant id: the sizes of the group and of shared arrays that only a run can tell.
    std::vector<Expr> specialization_constants;
    std::vector<Need> needs;
    std::vector<StmtId> reports;
};

} // namespace lw
