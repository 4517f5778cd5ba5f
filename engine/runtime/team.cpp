#include "engine/runtime/team.h"

#include "engine/ir/evaluate.h"
#include "engine/runtime/pool.h"

#include <algorithm>
#include <system_error>

namespace lw {

namespace {

using Activity = Recording::Activity;

Team::Member& member_of(abi::Thread* thread) {
    return static_cast<Team::Member&>(*thread);
}

/// Tasks are handed out a few at a time only if there are so many that taking each alone would cost more than an
/// uneven finish does.
int64_t batch_size(int64_t tasks) {
    return std::max<int64_t>(tasks / (64 * thread_count()), 1);
}

/// While it lives, the sampler finds the thread in no unit, which counts as idle, and a recording says why.
class Waiting {
public:
    Waiting(abi::Thread& thread, Activity reason, StmtId stmt)
        : thread_(thread), caller_(thread.running.exchange(nullptr)), noted_(member_of(&thread).track, reason, stmt) {}
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;
    ~Waiting() { thread_.running = caller_; }

private:
    abi::Thread& thread_;
    const abi::Callable* caller_;
    TrackRecorder::Scope noted_;
};

bool try_to_take(std::atomic_ref<int64_t> semaphore, int64_t count) {
    for (int64_t there = semaphore; there >= count;) {
        if (semaphore.compare_exchange_weak(there, there - count)) {
            return true;
        }
    }
    return false;
}

std::string message_with(std::string_view message, std::span<const Expr> values, const int64_t* words) {
    std::vector<Scalar> scalars(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
        scalars[i] = {values[i]->type, words[i]};
    }
    return filled_in(message, scalars);
}

/// The operands of a Recall or a Remember.
struct CacheRequest {
    CacheRequest(const Stmt& stmt, std::span<const int64_t> words) : key(words) {
        for (size_t left = stmt.as<Cached>()->buffers.size(); left > 0; --left, key = key.subspan(2)) {
            buffers.emplace_back(reinterpret_cast<std::byte*>(key[0]), key[1]);
        }
    }

    std::vector<std::span<std::byte>> buffers;
    std::span<const int64_t> key;
};

} // namespace

Team::Member::Member(Team& owner) : team(owner), heap(owner.interpreter_.depot(), owner.placement_.guard) {
    allocate = Team::allocate;
    free = [](abi::Thread* thread, void* address) { member_of(thread).heap.free(address); };
    parallel = Team::parallel;
    fork = Team::fork;
    acquire = Team::acquire;
    release = Team::release;
    lock = Team::lock;
    unlock = [](abi::Thread* thread) { member_of(thread).held.unlock(); };
    fail = Team::fail;
    print = Team::print;
    recall = Team::recall;
    remember = Team::remember;
    device = Team::device;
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
    on_stop_.reset();
    failure_ = nullptr;
    failed_ = false;
    on_stop_.emplace(stop, [this] { give_up(); });
}

void* Team::allocate(abi::Thread* thread, int64_t count, int64_t element_bytes) {
    Member& member = member_of(thread);
    void* address = member.heap.allocate(count, element_bytes);
    if (!address) {
        member.team.record(allocation_error(member.team.ir_, member.team.statement_of(member), count));
    }
    return address;
}

int32_t Team::parallel(abi::Thread* thread, const abi::Callable* body, const void* frame, int64_t first, int64_t end) {
    if (first >= end) {
        return 0;
    }
    Team& team = member_of(thread).team;
    const int64_t batch = batch_size(end - first);
    const StmtId loop = team.statement_of(*body);
    std::atomic<int64_t> next = first;
    const auto take_tasks = [&] {
        Member& member = team.calling_member();
        const Sampler::Scope scope(member.sampler, team.sampling_);
        TrackRecorder::Scope noted(member.track);
        member.running = body;
        for (int64_t from = next.fetch_add(batch); from < end && !team.failed_; from = next.fetch_add(batch)) {
            noted.turn_to(
                {.activity = Activity::Task, .stmt = loop, .first_turn = from, .turns = std::min(batch, end - from)});
            for (int64_t task = from; task < std::min(from + batch, end) && !team.failed_; ++task) {
                if (body->code(frame, &member, body, task) != 0) {
                    team.give_up();
                }
            }
        }
        member.running = nullptr;
        member.heap.give_back();
    };
    // Whatever this thread does until the loop is over, if it is no task, is waiting.
    const Waiting waiting(*thread, Activity::Joining, loop);
    // A thread that waits in the pool takes on other tasks, and one of those could wait for what it has set aside.
    const auto run = team.open_forks_ > 0 ? run_with_helpers : run_on_pool;
    run(static_cast<int>(std::min<int64_t>(end - first, thread_count())), take_tasks);
    return team.failed_ ? 1 : 0;
}

int32_t Team::fork(abi::Thread* thread, const abi::Callable* producer, const void* producer_frame,
                   const abi::Callable* consumer, const void* consumer_frame) {
    Team& team = member_of(thread).team;
    const StmtId stmt = team.statement_of(*thread);
    const Waiting waiting(*thread, Activity::Joining, stmt);
    ++team.open_forks_;
    try {
        run_side_by_side([&] { team.run_side(Activity::Producing, producer, producer_frame); },
                         [&] { team.run_side(Activity::Consuming, consumer, consumer_frame); });
    } catch (const std::system_error& error) {
        team.record(RunError(stmt, "cannot start a thread for an asynchronous producer: " + error.code().message()));
    }
    --team.open_forks_;
    return team.failed_ ? 1 : 0;
}

void Team::run_side(Activity activity, const abi::Callable* side, const void* frame) {
    Member& member = calling_member();
    const Sampler::Scope scope(member.sampler, sampling_);
    const TrackRecorder::Scope noted(member.track, activity, statement_of(*side));
    member.running = side;
    if (side->code(frame, &member, side, 0) != 0) {
        give_up();
    }
    member.running = nullptr;
    member.heap.give_back();
}

int32_t Team::acquire(abi::Thread* thread, int64_t* semaphore, int64_t count) {
    Team& team = member_of(thread).team;
    const auto is_done = [&] { return team.failed_ || try_to_take(std::atomic_ref(*semaphore), count); };
    if (count > 0 && !is_done()) {
        const Waiting waiting(*thread, Activity::Acquiring, team.statement_of(*thread));
        team.stripe_of(semaphore).semaphores.wait_until(is_done);
    }
    return team.failed_ ? 1 : 0;
}

void Team::release(abi::Thread* thread, int64_t* semaphore, int64_t count) {
    if (count > 0) {
        std::atomic_ref(*semaphore).fetch_add(count);
        member_of(thread).team.stripe_of(semaphore).semaphores.notify();
    }
}

void Team::lock(abi::Thread* thread, const void* address) {
    Member& member = member_of(thread);
    member.held = std::unique_lock(member.team.stripe_of(address).atomic_step);
}

int32_t Team::fail(abi::Thread* thread, const int64_t* words, int64_t /*count*/) {
    Member& member = member_of(thread);
    // The unit is about to return, perhaps from the middle of an atomic step.
    member.held = {};
    const StmtId stmt = member.team.statement_of(member);
    const Check& check = *member.team.ir_[stmt].as<Check>();
    member.team.record(RunError(stmt, message_with(check.message, check.values, words)));
    return 0;
}

int32_t Team::print(abi::Thread* thread, const int64_t* words, int64_t /*count*/) {
    const Team& team = member_of(thread).team;
    if (team.interpreter_.printer) {
        const Print& print = *team.ir_[team.statement_of(*thread)].as<Print>();
        team.interpreter_.printer(message_with(print.message, print.values, words));
    }
    return 0;
}

int32_t Team::recall(abi::Thread* thread, const int64_t* words, int64_t count) {
    Team& team = member_of(thread).team;
    const StmtId stmt = team.statement_of(*thread);
    const CacheRequest request(team.ir_[stmt], {words, words + count});
    return team.interpreter_.cache().recall(stmt, request.key, request.buffers) ? 1 : 0;
}

int32_t Team::remember(abi::Thread* thread, const int64_t* words, int64_t count) {
    Team& team = member_of(thread).team;
    const StmtId stmt = team.statement_of(*thread);
    const CacheRequest request(team.ir_[stmt], {words, words + count});
    team.interpreter_.cache().remember(stmt, request.key, request.buffers);
    return 0;
}

int32_t Team::device(abi::Thread* thread, const int64_t* words, int64_t count) {
    Team& team = member_of(thread).team;
    const StmtId stmt = team.statement_of(*thread);
    // The device times its own work.
    const Waiting waiting(*thread, Activity::AwaitingDevice, stmt);
    try {
        if (!team.failed_) {
            team.device_(stmt, {words, words + count});
        }
    } catch (...) {
        // No exception can pass through generated code.
        team.record(std::current_exception());
    }
    return team.failed_ ? 1 : 0;
}

StmtId Team::statement_of(const abi::Thread& thread) const {
    return program_.instances[thread.running.load()->instance].sources[thread.calling].stmt;
}

Team::Stripe& Team::stripe_of(const void* address) {
    const uint64_t hash = reinterpret_cast<uintptr_t>(address) * 0x9E3779B97F4A7C15;
    return stripes_[(hash >> 40) % stripes_.size()];
}

void Team::record(const std::exception_ptr& error) {
    if (const std::scoped_lock lock(mutex_); !failure_) {
        failure_ = error;
    }
    give_up();
}

void Team::give_up() {
    failed_ = true;
    for (Stripe& stripe : stripes_) {
        stripe.semaphores.notify();
    }
}

} // namespace lw
