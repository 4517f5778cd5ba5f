#pragma once

#include "engine/lower/machine/program.h"
#include "engine/runtime/gate.h"
#include "engine/runtime/interpreter.h"
#include "engine/runtime/sampler.h"

#include <array>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>

namespace lw {

/// The threads that run one executable, each with its own heap and sampler, and the services that units call.
class Team {
public:
    struct Member : abi::Thread {
        explicit Member(Team& owner);

        Team& team;
        Heap heap;
        Sampler sampler{*this};
        /// That of the atomic step that it is in.
        std::unique_lock<std::mutex> held;
    };

    /// While it lives, members start their samplers as they join a run. What they note stays until the next one.
    class Sampling {
    public:
        explicit Sampling(Team& team);
        Sampling(const Sampling&) = delete;
        Sampling& operator=(const Sampling&) = delete;
        ~Sampling();

    private:
        Team& team_;
    };

    /// Units share the interpreter's printer and cache.
    Team(const Ir& ir, const machine::Program& program, Interpreter& interpreter, GuardPage guard)
        : ir_(ir), program_(program), interpreter_(interpreter), guard_(guard) {}

    /// Made on first use.
    Member& calling_member();
    /// Only between runs.
    std::vector<Member*> members();

    void begin_run(const std::stop_token& stop);
    bool is_sampling() const { return sampling_; }
    /// The first of the run. A unit that fails without one was cancelled.
    const std::optional<RunError>& failure() const { return failure_; }

private:
    /// Addresses share them by a hash. Each has a cache line of its own.
    struct alignas(64) Stripe {
        std::mutex atomic_step;
        Gate semaphores;
    };

    static void* allocate(abi::Thread* thread, int64_t count, int64_t element_bytes);
    static int32_t parallel(abi::Thread* thread, const abi::Callable* body, const void* frame, int64_t first,
                            int64_t end);
    static int32_t fork(abi::Thread* thread, const abi::Callable* producer, const void* producer_frame,
                        const abi::Callable* consumer, const void* consumer_frame);
    static int32_t acquire(abi::Thread* thread, int64_t* semaphore, int64_t count);
    static void release(abi::Thread* thread, int64_t* semaphore, int64_t count);
    static void lock(abi::Thread* thread, const void* address);
    static int32_t fail(abi::Thread* thread, const int64_t* words, int64_t count);
    static int32_t print(abi::Thread* thread, const int64_t* words, int64_t count);
    static int32_t recall(abi::Thread* thread, const int64_t* words, int64_t count);
    static int32_t remember(abi::Thread* thread, const int64_t* words, int64_t count);

    /// The one that the thread has called a service for.
    StmtId statement_of(const abi::Thread& thread) const;
    Stripe& stripe_of(const void* address);
    void run_side(const abi::Callable* side, const void* frame);
    void record(const RunError& error);
    /// Ends the run: no further task starts, and every wait for a semaphore fails.
    void give_up();

    std::array<Stripe, 128> stripes_;
    const Ir& ir_;
    const machine::Program& program_;
    Interpreter& interpreter_;
    GuardPage guard_;
    std::mutex mutex_;
    std::map<std::thread::id, Member> members_;
    std::optional<RunError> failure_;
    std::atomic<bool> failed_ = false;
    std::atomic<int> open_forks_ = 0;
    bool sampling_ = false;
    std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

} // namespace lw
