#pragma once

#include "engine/runtime/device/device_plan.h"
#include "engine/runtime/device/host_scope.h"
#include "engine/runtime/device/limits.h"
#include "engine/runtime/samples.h"

#include <chrono>

namespace lw {

/// The part of an Executable that runs on a device: its Kernels and Transfers, and the twins of its buffers.
/// Everything throws RunError, also for a device that is lost, and InternalError for a report of the validation layer.
class DeviceProgram {
public:
    struct Run {
        /// The inputs are those of the last run, and nobody wants the outputs.
        bool is_repeat = false;
        bool is_timed = false;
        /// Hears of each command of this run, if it is set.
        std::function<void(const DeviceQueue::Receipt&)> observer;
    };

    DeviceProgram(const Ir& ir, const machine::Program& program, const Interpreter& interpreter,
                  std::shared_ptr<Device> device, std::vector<KernelCode> kernels);

    const std::shared_ptr<Device>& device() const { return device_; }

    void begin_run(const Arguments& arguments, const Run& run);
    /// Takes a Kernel, a Transfer or a Free, with the words of its DeviceCall if it is in a unit. For any thread.
    void execute(StmtId stmt, std::span<const int64_t> words = {});
    /// Waits for the device.
    void end_run();

    /// Of the timed runs since the last call.
    DeviceTimes take_times();
    /// The part of the last run that a repeat would not have: making pipelines, and copies for the caller.
    double preparation_ms() const { return preparation_.count(); }

private:
    struct Launchable {
        KernelCode code;
        KernelParts parts;
        bool is_checked = false;
        /// Those of its last launch.
        std::vector<int32_t> constants;
        std::weak_ptr<Device::ComputePipeline> pipeline;
    };

    /// Runs `work`, and puts what Vulkan refuses in the user's terms.
    void guarded(StmtId blamed, const std::function<void()>& work);
    bool is_unchanged(const Arguments& arguments, BufferId id, const HostMemory& memory) const;

    void transfer(StmtId stmt, const Transfer& transfer, const HostScope& scope);
    void copy(StmtId stmt, Twins::Twin& twin, const HostMemory& memory, MemorySide to, bool is_for_caller);
    Twins::Twin& twin_on_device(BufferId id, const HostMemory& memory, StmtId user);

    void launch(Launchable& kernel, HostScope& scope);
    LaunchShape shape_of(const KernelParts& parts, HostScope& scope) const;
    std::vector<Device::Bound> bindings_of(const KernelCode& code, const HostScope& scope);
    std::shared_ptr<Device::ComputePipeline> pipeline_of(Launchable& kernel, std::vector<int32_t> constants);
    /// Counts the time of `work`, which it keeps apart from other commands, as preparation.
    void prepare(const std::function<void()>& work);

    void take(const DeviceQueue::Receipt& receipt);
    void read_status(const KernelCode& code, std::span<const uint32_t> status) const;

    const Ir& ir_;
    const machine::Program& program_;
    const Interpreter& interpreter_;
    std::shared_ptr<Device> device_;
    DevicePlan plan_;
    std::unordered_map<StmtId, Launchable> kernels_;

    std::mutex mutex_;
    Twins twins_;
    Run run_;
    /// After a run that did not, the device may lack what was to be copied to it.
    bool has_ended_well_ = false;
    std::chrono::duration<double, std::milli> preparation_{};
    int64_t timed_runs_ = 0;
    std::map<StmtId, DeviceTimes::Entry> times_;
    /// The copies for the caller, from the last timed run that was no repeat.
    std::map<StmtId, DeviceTimes::Entry> outside_times_;
};

} // namespace lw
