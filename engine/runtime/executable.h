#pragma once

#include "engine/runtime/buffer.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/memo_cache.h"
#include "engine/runtime/samples.h"

#include <chrono>
#include <stop_token>

namespace lw {

class Device;
class Ir;
struct KernelCode;
struct Recording;
namespace machine {
struct Program;
}

/// The machine code of one unit, which stays in memory while this lives.
class UnitCode {
public:
    /// One of the processor's instructions: the unit's that it was made for, and its own position, padding aside.
    struct Step {
        int instruction = -1;
        int position = -1;
    };

    virtual ~UnitCode() = default;
    virtual void* entry() const = 0;
    /// The index of the unit's instruction that the code at `address` was made for, or -1 if it is not in this unit.
    virtual int instruction_at(uintptr_t address) const = 0;
    /// What has most likely just run when a thread is found at `address`. Both are -1 if that is not in this unit.
    virtual Step step_before(uintptr_t address) const = 0;
};

/// A pipeline that is ready to run: compiled units and kernels, and the statements around them, which are interpreted.
/// It keeps heap blocks and memoized results from run to run. The Ir must outlive it, and only one thread may use it at
/// a time.
class Executable {
public:
    /// `code` has an entry for each of the program's units. `threads` is as for `set_thread_count`.
    Executable(const Ir& ir, machine::Program program, std::vector<std::shared_ptr<const UnitCode>> code,
               const Placement& placement = {}, int threads = 0);
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    ~Executable();

    /// A program with kernels needs both before it runs. Many executables may share a device, if they take turns.
    void set_kernels(std::vector<KernelCode> kernels);
    void use_device(const std::shared_ptr<Device>& device);

    /// Throws RunError, or Cancelled. It looks at `stop` between root nests, between parallel tasks, at semaphores and
    /// before launches.
    void run(const Arguments& arguments, const std::stop_token& stop = {});
    /// The same, but it prints nothing.
    void run_quietly(const Arguments& arguments, const std::stop_token& stop = {});
    /// A quiet run for a measurement. A device keeps the inputs that it has from the last run, and keeps the outputs to
    /// itself, so what they hold afterwards means nothing.
    void repeat(const Arguments& arguments, const std::stop_token& stop = {});
    /// Repeats with the sampler and the device's clock on, at least once and until `duration` has passed: about 3
    /// samples per thread and ms.
    Samples sample(const Arguments& arguments, std::chrono::duration<double> duration,
                   const std::stop_token& stop = {});

    /// Repeats once, and notes what each thread and the device do.
    Recording record(const Arguments& arguments, const std::stop_token& stop = {});

    /// Right after `run`: what the device did in it, and how much of its time a repeat would not have taken.
    DeviceTimes device_times();
    double preparation_ms() const;

    /// In place of standard error. An empty one drops the lines.
    void print_to(LinePrinter printer);
    MemoCache::Counts memo_counts() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lw
