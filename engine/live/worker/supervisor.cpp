#include "engine/live/worker/supervisor.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <system_error>

namespace lw {
namespace {

/// How long superseded work may take to stop. A new worker takes about as long to start.
constexpr double grace_ms = 150;
/// A launch cannot be called back, and a new worker would have to compile every kernel again.
constexpr double device_grace_ms = 1500;
/// A healthy worker may be silent for this long besides one run.
constexpr double heartbeat_slack_ms = 250;
/// Start-up does not count toward the time limit, which may be short.
constexpr double start_up_limit_ms = 30'000;

} // namespace

Supervisor::Supervisor(std::string program, double time_limit_ms, int64_t memory_limit)
    : program_(std::move(program)), time_limit_ms_(time_limit_ms),
      memory_limit_(memory_limit > 0 ? memory_limit : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2) {}

void Supervisor::start() {
    if (!process_) {
        worker_id_ = process_.emplace(program_, memory_limit_).id();
        has_spoken_ = false;
        silence_ = {};
    }
}

void Supervisor::begin(Revision revision) {
    revision_ = revision;
    const bool used_device = std::exchange(uses_device_, false);
    if (current_tasks_ > 0) {
        if (stale_tasks_ == 0) {
            since_superseded_ = {};
            grace_ms_ = used_device ? device_grace_ms : grace_ms;
        }
        stale_tasks_ += std::exchange(current_tasks_, 0);
        assign(DropTask{});
    }
}

void Supervisor::assign(decltype(Task::work) work) {
    if (current_tasks_++ == 0) {
        silence_ = {};
    }
    if (!send(process_->channel(), Task{revision_, std::move(work)})) {
        // The stream may end in half a message. `wait` will find the worker gone.
        kill_worker();
    }
}

void Supervisor::kill_worker() {
    if (process_) {
        kill(process_->id(), SIGKILL);
    }
}

std::optional<double> Supervisor::ms_until_overdue() const {
    if (!process_ || current_tasks_ + stale_tasks_ == 0) {
        return std::nullopt;
    }
    if (!has_spoken_) {
        return start_up_limit_ms - silence_.ms();
    }
    return stale_tasks_ > 0 ? grace_ms_ - since_superseded_.ms() : time_limit_ms_ + heartbeat_slack_ms - silence_.ms();
}

Supervisor::Event Supervisor::wait(int wake) {
    const std::optional<double> left = ms_until_overdue();
    std::array<pollfd, 2> watched{{{wake, POLLIN}, {process_ ? process_->channel().descriptor() : -1, POLLIN}}};
    const int timeout = left ? static_cast<int>(std::ceil(std::clamp(*left, 0.0, 60'000.0))) : -1;
    const int ready = poll(watched.data(), watched.size(), timeout);
    if (ready > 0 && watched[1].revents != 0) {
        return receive();
    }
    if (ready == 0 && left <= 0) {
        return lose_worker(true);
    }
    return {};
}

Supervisor::Event Supervisor::receive() {
    std::optional<Reply> reply = receive_reply(process_->channel());
    if (!reply) {
        return lose_worker(false);
    }
    silence_ = {};
    if (!std::exchange(has_spoken_, true)) {
        since_superseded_ = {};
    }
    if (std::holds_alternative<DoneReply>(reply->news)) {
        (reply->revision == revision_ ? current_tasks_ : stale_tasks_)--;
    }
    return reply->revision == revision_ ? Event(std::move(*reply)) : Event();
}

WorkerLost Supervisor::lose_worker(bool overdue) {
    const int status = process_->end();
    const bool blameless = has_spoken_ && (stale_tasks_ > 0 || current_tasks_ == 0);
    const bool was_healthy = has_spoken_;
    shut_down();
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool killed = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    using Cause = WorkerLost::Cause;
    try {
        // One that cannot even start is tried again only when it is needed.
        if (was_healthy || (killed && !overdue)) {
            start();
        }
    } catch (const std::system_error& error) {
        return {Cause::Crashed, error.what()};
    }
    if (blameless || overdue) {
        return {blameless ? Cause::Abandoned : Cause::TimedOut};
    }
    return {killed ? Cause::Killed : Cause::Crashed,
            signal != 0 ? strsignal(signal) : fmt::format("exit status {}", WEXITSTATUS(status))};
}

void Supervisor::shut_down() {
    worker_id_ = 0;
    process_.reset();
    current_tasks_ = 0;
    stale_tasks_ = 0;
}

} // namespace lw
