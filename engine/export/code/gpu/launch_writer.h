#pragma once

#include "engine/backend/source/c/device_writer.h"
#include "engine/backend/source/devices/kernel_file.h"
#include "engine/runtime/device/device_plan.h"

namespace lw {

/// Writes calls of the runtime in `resources/export/gpu`, and of the tables of `kernel_tables`.
class LaunchWriter : public source::DeviceWriter {
public:
    /// The functions must outlive it.
    LaunchWriter(const Ir& ir, StmtId program, std::span<const source::KernelFunction> functions);

    std::vector<Expr> values_for(StmtId kernel) override;
    std::optional<Failing> write(source::Draft& draft, const Call& call) override;

private:
    const source::KernelFunction& function_of(StmtId kernel) const;
    std::string_view use_of(StmtId id, const Transfer& transfer) const;

    const Ir& ir_;
    std::span<const source::KernelFunction> functions_;
    DevicePlan plan_;
};

} // namespace lw
