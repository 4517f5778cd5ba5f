#include "engine/live/compiler.h"

#include "engine/runtime/device/device.h"

#include <algorithm>

namespace lw {
namespace {

bool adds_floats_atomically(const DeviceInfo& device) {
    const auto has = [&](DeviceFeature feature) {
        return std::ranges::count(device.features, name_of(feature).word) > 0;
    };
    return has(DeviceFeature::FloatAtomicAdd) && has(DeviceFeature::SharedFloatAtomicAdd);
}

CodeFacts with_kernels(CodeFacts facts, const Ir& ir, const std::vector<KernelCode>& kernels) {
    for (const KernelCode& kernel : kernels) {
        const StageId stage = ir[kernel.kernel].site.stage;
        const auto found = std::ranges::find(facts.stages, stage, &CodeFacts::Stage::stage);
        CodeFacts::Stage& record = found != facts.stages.end() ? *found : facts.stages.emplace_back(stage);
        const auto uses = std::ranges::count(kernels, kernel.module, &KernelCode::module);
        record.spirv_bytes += static_cast<int64_t>(std::span(kernel.module->words).size_bytes());
        record.compile_ms += kernel.module->compile_ms / static_cast<double>(uses);
    }
    return facts;
}

} // namespace

void Compiler::open_device(const Target& target) {
    const std::string choice = target.text("device");
    if (!device_ || device_->is_lost || choice != choice_) {
        device_.reset();
        device_ = std::make_shared<Device>(choice);
        choice_ = choice;
    }
}

void Compiler::warm_up(const Target& target) {
    if (!target.runs_on_vulkan()) {
        return;
    }
    if (!kernel_compiler_) {
        kernel_compiler_.emplace();
    }
    try {
        open_device(target);
    } catch (const VulkanError&) {
        // The code can still be made and listed.
        return;
    }
}

Compiled Compiler::compile(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                           const std::stop_token& stop, GuardPage guard, const EditedKernels& edited) {
    Compiled compiled = jit_.compile(pipeline, lowered, target, stop, guard);
    if (target.runs_on_vulkan()) {
        warm_up(target);
        const bool has_float_atomics = device_ && adds_floats_atomically(device_->info());
        CompiledKernels made =
            kernel_compiler_->compile(*pipeline.ir, lowered.program, target, has_float_atomics, stop, edited);
        compiled.kernels = made.compiled + made.cached;
        compiled.kernels_compiled = made.compiled;
        compiled.facts = [of_units = std::move(compiled.facts), &ir = *pipeline.ir, kernels = made.kernels] {
            return with_kernels(of_units(), ir, kernels);
        };
        compiled.executable->set_kernels(std::move(made.kernels));
    }
    return compiled;
}

void Compiler::connect(Executable& executable, const Target& target) {
    if (!target.runs_on_vulkan()) {
        return;
    }
    try {
        open_device(target);
    } catch (const VulkanError& error) {
        throw RunError({}, error.what());
    }
    executable.use_device(device_);
}

} // namespace lw
