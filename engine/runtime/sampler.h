#pragma once

#include "engine/base/id.h"
#include "engine/runtime/abi.h"

#include <ctime>
#include <optional>
#include <span>
#include <vector>

namespace lw {

/// What one thread was doing when its timer fired.
struct Tick {
    uintptr_t address = 0;
    const abi::Callable* running = nullptr;
    int32_t calling = 0;
    /// Of the thread that runs the interpreter, unless it is waiting.
    StmtId interpreting;
    /// More than one only in a very long run.
    int32_t weight = 1;
};

/// Interrupts one thread at even intervals of wall time, and notes where it is unless it is idle.
class Sampler {
public:
    explicit Sampler(const abi::Thread& thread) : thread_(thread) {}
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;
    ~Sampler() { stop(); }

    std::atomic<StmtId> interpreting;

    /// While it lives, the calling thread's ticks go to this sampler. Then it also starts the timer, if told to.
    class Scope {
    public:
        Scope(Sampler& sampler, bool start);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Sampler* outer_;
    };

    /// From any thread, once the sampled one has left its Scope.
    void stop();
    std::span<const Tick> ticks() const { return {ticks_.data(), count_}; }
    /// The periods that have passed within a Scope, and those of them in which the thread was not idle. They may be
    /// more than the ticks, since a thread misses its timer while the system has put it aside.
    int64_t periods() const { return periods_; }
    int64_t busy_periods() const { return busy_periods_; }
    void clear();

    /// For the signal handler.
    void note(uintptr_t address, int periods);

private:
    void start();
    void thin_out();

    const abi::Thread& thread_;
    std::optional<timer_t> timer_;
    /// Sized beforehand, as a signal handler cannot allocate.
    std::vector<Tick> ticks_;
    size_t count_ = 0;
    int64_t periods_ = 0;
    int64_t busy_periods_ = 0;
};

} // namespace lw
