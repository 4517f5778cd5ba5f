#pragma once

#include "engine/ir/ir.h"

#include <functional>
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
    double compile_ms = 0;
};

/// A scalar that the host works out where a Kernel stands. A back end may not add to the Ir, so strides and offsets
/// are sums of products of its int32 expressions. A value of any other type is one product of one factor.
struct HostValue {
    struct Product {
        int64_t coefficient = 1;
        std::vector<Expr> factors;

        bool operator==(const Product&) const = default;
    };

    /// Adds how far the first element of a dimension lies above the last, which it does if the stride is negative.
    struct Reversal {
        Expr extent;
        Expr stride;

        bool operator==(const Reversal&) const = default;
    };

    Type type;
    std::vector<Product> products;
    std::vector<Reversal> reversals;

    bool operator==(const HostValue&) const = default;
};

/// A compiled Kernel, and all that a launch must give it. Everything is in descriptor set 0.
struct KernelCode {
    struct Binding {
        BufferId buffer;
        bool reads = false;
        bool writes = false;
    };

    /// Takes 8 bytes if its type does, and else 4: a narrow integer or a bool is widened.
    struct Argument {
        HostValue value;
        int offset = 0;
    };

    struct Need {
        DeviceFeature feature = DeviceFeature::Int8;
        /// The first statement that needs it.
        StmtId stmt;
    };

    /// The status block is 32-bit words that start as zero. The first thread with something to report puts in word 0
    /// one more than its index in `reports`, and from word 2 on the values of a Check, two words each. A For or an
    /// Atomic in `reports` is a loop that the device cut short.
    static constexpr int status_binding = 0;
    static constexpr int first_value_word = 2;
    /// A uniform block with the arguments, unless they are push constants.
    static constexpr int arguments_binding = 1;
    static constexpr int first_buffer_binding = 2;

    StmtId kernel;
    std::shared_ptr<const KernelModule> module;
    /// Storage buffers, each bound from its lowest address, in whole 32-bit words. Constants are among them.
    std::vector<Binding> buffers;
    std::vector<Argument> arguments;
    int argument_bytes = 0;
    bool has_push_constants = true;
    /// Of int32, by constant id: the sizes of the group and of shared arrays that only a run can tell.
    std::vector<HostValue> specialization_constants;
    std::vector<Need> needs;
    std::vector<StmtId> reports;
    /// The size of the status block. Zero if the kernel has none.
    int status_words = 0;
    /// The Prints. The status block counts the lines at `print_word`, and goes on with as many as fit. Each takes
    /// `words_per_print`: its index here, then its values.
    std::vector<StmtId> prints;
    int print_word = 0;
    int words_per_print = 0;
};

using HostEvaluator = std::function<Scalar(Expr)>;

/// The push constants or the uniform block.
std::vector<std::byte> pack_arguments(const KernelCode& code, const HostEvaluator& evaluate);
/// By constant id. None is below 1.
std::vector<int32_t> specialization_values(const KernelCode& code, const HostEvaluator& evaluate);

/// The message of the Check that a status block reports.
std::string reported_message(const Check& check, std::span<const uint32_t> status);
/// What the kernel printed, and a last line that counts what did not fit.
std::vector<std::string> printed_lines(const Ir& ir, const KernelCode& code, std::span<const uint32_t> status);

} // namespace lw
