#include "engine/runtime/team.h"

#include "engine/runtime/pool.h"

#include <algorithm>

namespace lw {

namespace {

Team::Member& member_of(abi::Thread* thread) {
    return static_cast<Team::Member&>(*thread);
}

/// Tasks are handed out a few at a time only if there are so many that taking each alone would cost more than an
/// uneven finish does.
int64_t batch_size(int64_t tasks) {
    return std::max<int64_t>(tasks / (64 * thread_count()), 1);
}

} // namespace

Team::Member::Member(Team& owner) : team(owner) {
    allocate = Team::allocate;
    free = [](abi::Thread* thread, void* address) { member_of(thread).heap.free(address); };
    parallel = Team::parallel;
    fail = Team::fail;
}

Team::Sampling::Sampling(Team& team) : team_(team) {
    for (auto& entry : team.members_) {
        entry.second.sampler.clear();
    }
    team.sampling_ = true;
}

Team::Sampling::~Sampling() {
    team_.sampling_ = false;
    for (auto& entry : team_.members_) {
        entry.second.sampler.stop();
    }
}

Team::Member& Team::calling_member() {
    const std::scoped_lock lock(mutex_);
    return members_.try_emplace(std::this_thread::get_id(), *this).first->second;
}

std::vector<Team::Member*> Team::members() {
    std::vector<Member*> all;
    all.reserve(members_.size());
    for (auto& entry : members_) {
        all.push_back(&entry.second);
    }
    return all;
}

void Team::begin_run(const std::stop_token& stop) {
    for (auto& entry : members_) {
        entry.second.heap.free_all();
        entry.second.running = nullptr;
    }
    failure_.reset();
    failed_ = false;
    stop_ = stop;
}

void* Team::allocate(abi::Thread* thread, int64_t count, int64_t element_bytes) {
    Member& member = member_of(thread);
    void* address = member.heap.allocate(count, element_bytes);
    if (!address) {
        member.team.record(member, {count});
    }
    return address;
}

int32_t Team::parallel(abi::Thread* thread, const abi::Callable* body, const void* frame, int64_t first, int64_t end) {
    if (first >= end) {
        return 0;
    }
    Team& team = member_of(thread).team;
    const int64_t batch = batch_size(end - first);
    std::atomic<int64_t> next = first;
    const auto take_tasks = [&] {
        Member& member = team.calling_member();
        const Sampler::Scope scope(member.sampler, team.sampling_);
        member.running = body;
        for (int64_t from = next.fetch_add(batch); from < end && !team.failed_; from = next.fetch_add(batch)) {
            for (int64_t task = from; task < std::min(from + batch, end) && !team.failed_; ++task) {
                if (team.stop_.stop_requested() || body->code(frame, &member, body, task) != 0) {
                    team.failed_ = true;
                }
            }
        }
        member.running = nullptr;
    };
    // Whatever this thread does until the loop is over, if it is no task, is waiting.
    const abi::Callable* caller = thread->running.exchange(nullptr);
    run_on_pool(static_cast<int>(std::min<int64_t>(end - first, thread_count())), take_tasks);
    thread->running = caller;
    return team.failed_ ? 1 : 0;
}

void Team::fail(abi::Thread* thread, const int32_t* values, int64_t count) {
    member_of(thread).team.record(member_of(thread), {values, values + count});
}

void Team::record(const Member& member, std::vector<int64_t> values) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) {
        failure_ = Failure{member.running, static_cast<int>(member.calling), std::move(values)};
    }
}

} // namespace lw
