#pragma once

#include "engine/backend/llvm/jit.h"
#include "engine/backend/vulkan/kernel_compiler.h"

namespace lw {

/// Makes executables for any target that runs here: units from LLVM, and kernels for a Vulkan device, which it opens
/// when a target first asks for one and then keeps. For one thread at a time.
class Compiler {
public:
    explicit Compiler(ObjectStore* store = nullptr) : jit_(store) {}

    /// Pays the one-off costs of the target, unless they are paid. A device that will not open is left to `connect`.
    void warm_up(const Target& target);
    /// As `Jit::compile`.
    Compiled compile(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                     const std::stop_token& stop = {}, GuardPage guard = GuardPage::None,
                     const EditedKernels& edited = {});
    /// Before a run: gives the executable the target's device, if that has one, and a new one if the last was lost.
    /// Throws RunError if there is no such device.
    void connect(Executable& executable, const Target& target);

    /// Null until one is open.
    const Device* device() const { return device_.get(); }

private:
    /// Throws VulkanError.
    void open_device(const Target& target);

    Jit jit_;
    std::optional<KernelCompiler> kernel_compiler_;
    std::shared_ptr<Device> device_;
    /// The `device` option that it was opened for.
    std::string choice_;
};

} // namespace lw
