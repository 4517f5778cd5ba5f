#pragma once

#include "engine/export/code/gpu/launch_writer.h"
#include "engine/export/code/subject.h"

namespace lw {

/// What `cuda`, `hip` and `opencl` add to an export as C: the kernels, and the runtime that launches them.
class GpuExport {
public:
    /// The `lw_device` of the pipeline.
    static constexpr std::string_view hooks = "&lw_device_hooks";

    /// Warns if the pipeline launches no kernel.
    explicit GpuExport(const Subject& subject);

    source::DeviceWriter& writer() { return writer_; }
    /// The headers for the pipeline's source, after the runtime.
    std::vector<std::string> includes() const;
    /// Puts the kernels first.
    void add_to(Package& package) const;

private:
    const Subject& subject_;
    source::KernelFile kernels_;
    LaunchWriter writer_;
};

} // namespace lw
