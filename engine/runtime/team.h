#pragma once

#include "engine/runtime/heap.h"
#include "engine/runtime/sampler.h"

#include <map>
#include <mutex>
#include <stop_token>
#include <thread>

namespace lw {

/// The threads that run one executable, each with its own heap and sampler, and the services that units call.
class Team {
public:
    /// A Check or an allocation that failed in a unit.
    struct Failure {
        const abi::Callable* running = nullptr;
        int instruction = 0;
        /// Those of a Check, or the count of an allocation.
        std::vector<int64_t> values;
    };

    struct Member : abi::Thread {
        explicit Member(Team& owner);

        Team& team;
        Heap heap;
        Sampler sampler{*this};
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

    /// Made on first use.
    Member& calling_member();
    /// Only between runs.
    std::vector<Member*> members();

    void begin_run(const std::stop_token& stop);
    bool is_sampling() const { return sampling_; }
    /// The first of the run. A unit that fails without one was cancelled.
    const std::optional<Failure>& failure() const { return failure_; }

private:
    static void* allocate(abi::Thread* thread, int64_t count, int64_t element_bytes);
    static int32_t parallel(abi::Thread* thread, const abi::Callable* body, const void* frame, int64_t first,
                            int64_t end);
    static void fail(abi::Thread* thread, const int32_t* values, int64_t count);
    void record(const Member& member, std::vector<int64_t> values);

    std::mutex mutex_;
    std::map<std::thread::id, Member> members_;
    std::optional<Failure> failure_;
    std::atomic<bool> failed_ = false;
    bool sampling_ = false;
    std::stop_token stop_;
};

} // namespace lw
