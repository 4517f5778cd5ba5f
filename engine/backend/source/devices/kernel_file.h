#pragma once

#include "engine/backend/source/devices/device_dialect.h"
#include "engine/backend/source/kernel_writer.h"
#include "engine/pipeline/pipeline.h"

namespace lw::source {

/// A kernel's function, as its launch must know it.
struct KernelFunction {
    struct Parameter {
        enum class Kind : uint8_t { Buffer, Scalar, Shared, Status };

        Kind kind = Kind::Buffer;
        /// A harmless identifier, in C and C++ too.
        std::string name;
        /// A buffer is passed from its lowest address.
        BufferId buffer;
        bool is_written = false;
        /// Of a scalar. A bool or a narrow integer is passed in 32 bits.
        HostValue value;
        /// Of a shared array whose size the launch gives. The parameter is that array, or where it starts among all, as
        /// an int that counts words of 8 bytes.
        StmtId allocate;
    };

    std::string name;
    /// The stage that is launched.
    std::string stage;
    KernelParts parts;
    std::vector<Parameter> parameters;
    bool is_grouped = false;
    /// Of the shared arrays that the function declares itself.
    int64_t shared_bytes = 0;
    /// Only what concerns the status block.
    KernelCode code;
};

struct KernelFile {
    /// Without a heading. Labels and remarks are comments.
    Listing text;
    /// In the order of the program.
    std::vector<KernelFunction> functions;
};

/// All kernels of a program, as one file that needs no other.
KernelFile write_kernel_file(const Pipeline& pipeline, StmtId program, GpuApi api, FloatRules floats);

} // namespace lw::source
