#pragma once

#include "engine/lower/machine/program.h"
#include "engine/runtime/gate.h"
#include "engine/runtime/interpreter.h"
#include "engine/runtime/recorder.h"
#include "engine/runtime/sampler.h"

#include <array>
#include <exception>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>

namespace lw {

/// The threads that run one executable, each with its own heap and sampler, and the services that units call.
class Team {
public:
    /// Takes a statement and the words of its DeviceCall. It may throw.
    using DeviceService = std::function<void(StmtId, std::span<const int64_t>)>;

    struct Member : abi::Thread {
        explicit Member(Team& owner);

        Team& team;
        Heap heap;
        Sampler sampler{*this};
        TrackRecorder track{team.recording_start};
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
    Team(const Ir& ir, const machine::Program& program, Interpreter& interpreter, const Placement& placement,
         DeviceService device)
        : ir_(ir), program_(program), interpreter_(interpreter), placement_(placement), device_(std::move(device)) {}

    /// Set it only between runs. While it is, each member notes what it does in its track.
    RecordingStart recording_start;

    /// Made on first use.
    Member& calling_member();
    /// Only between runs.
    std::vector<Member*> members();

    void begin_run(const std::stop_token& stop);
    bool is_sampling() const { return sampling_; }
    /// The first of the run. A unit that fails without one was cancelled.
    const std::exception_ptr& failure() const { return failure_; }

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
    static int32_t device(abi::Thread* thread, const int64_t* words, int64_t count);

    /// The one that the thread has called a service for.
    StmtId statement_of(const abi::Thread& thread) const;
    StmtId statement_of(const abi::Callable& unit) const { return program_.instances[unit.instance].stmt; }
    Stripe& stripe_of(const void* address);
    void run_side(Recording::Activity activity, const abi::Callable* side, const void* frame);
    void record(const RunError& error) { record(std::make_exception_ptr(error)); }
    void record(const std::exception_ptr& error);
    /// Ends the run: no further task starts, and every wait for a semaphore fails.
    void give_up();

    std::array<Stripe, 128> stripes_;
    const Ir& ir_;
    const machine::Program& program_;
    Interpreter& interpreter_;
    Placement placement_;
    DeviceService device_;
    std::mutex mutex_;
    std::map<std::thread::id, Member> members_;
    std::exception_ptr failure_;
    std::atomic<bool> failed_ = false;
    std::atomic<int> open_forks_ = 0;
    bool sampling_ = false;
    std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

} // namespace lw
