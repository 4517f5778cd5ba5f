#pragma once

#include "engine/runtime/buffer.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/memo_cache.h"
#include "engine/runtime/samples.h"

#include <chrono>
#include <stop_token>

namespace lw {

class Ir;
namespace machine {
struct Program;
}

/// The machine code of one unit, which stays in memory while this lives.
class UnitCode {
public:
    virtual ~UnitCode() = default;
    virtual void* entry() const = 0;
    /// The index of the unit's instruction that the code at `address` was made for, or -1 if it is not in this unit.
    virtual int instruction_at(uintptr_t address) const = 0;
};

/// A pipeline that is ready to run: compiled units, and the statements around them, which are interpreted.
/// It keeps heap blocks and memoized results from run to run. The Ir must outlive it, and only one thread may use it at
/// a time.
class Executable {
public:
    /// `code` has an entry for each of the program's units.
    Executable(const Ir& ir, machine::Program program, std::vector<std::shared_ptr<const UnitCode>> code,
               GuardPage guard);
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    ~Executable();

    /// Throws RunError, or Cancelled. It looks at `stop` between root nests, between parallel tasks and at semaphores.
    void run(const Arguments& arguments, const std::stop_token& stop = {});
    /// The same, but it prints nothing: for the repeats of a measurement.
    void run_quietly(const Arguments& arguments, const std::stop_token& stop = {});
    /// Runs quietly with the sampler on, at least once and until `duration` has passed: about 3 samples per thread and
    /// ms.
    Samples sample(const Arguments& arguments, std::chrono::duration<double> duration,
                   const std::stop_token& stop = {});

    /// In place of standard error. An empty one drops the lines.
    void print_to(LinePrinter printer);
    MemoCache::Counts memo_counts() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lw
