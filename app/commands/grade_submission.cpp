#include "app/commands/grade_submission.h"

#include "app/commands/commands.h"
#include "app/commands/reports.h"
#include "engine/analysis/figures.h"
#include "engine/lessons/marking.h"
#include "engine/lessons/saved_text.h"
#include "engine/live/system/channel.h"
#include "engine/live/worker/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

namespace lw {
namespace {

/// Several times what the largest trace takes.
constexpr int64_t most_marking_bytes = int64_t{4} << 30;

Json record_of(const std::string& path, const Marks& marks) {
    Json record;
    record["file"] = path;
    record["passes"] = marks.passes();
    record["met"] = marks.met();
    record["total"] = marks.items.size();
    record["problem"] = marks.problem.empty() ? Json() : Json(marks.problem);
    record["diagnostics"] = marks.sources ? diagnostics_json(marks.diagnostics, *marks.sources) : Json::array();
    for (const Marks::Item& item : marks.items) {
        record["goals"].push_back(
            {{"text", item.text}, {"met", item.is_met}, {"now", item.now}, {"reason", item.reason}});
    }
    return record;
}

Marks mark_file(const Lesson& lesson, const std::string& path) {
    try {
        const std::string text = read_saved_text(path);
        return text.find_first_not_of(" \t\n") == std::string::npos ? zero_marks(lesson, "It is empty.")
                                                                    : mark(lesson, path, text);
    } catch (const DataError& error) {
        return zero_marks(lesson, fmt::format("{}.", error.what()));
    } catch (const std::bad_alloc&) {
        return zero_marks(lesson, "It needs too much memory.");
    }
}

/// The alarm ends the process wherever it is, even while it waits for a file to open.
void confine_this_process(std::chrono::milliseconds time_limit) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_own_memory(most_marking_bytes);
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(nowhere.get(), STDOUT_FILENO);
    dup2(nowhere.get(), STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::signal(SIGALRM, SIG_DFL);
    const itimerval timer{.it_value = {time_limit.count() / 1000, time_limit.count() % 1000 * 1000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

/// Sends the record, or else the message of a fault of ours, and says which by its exit status.
[[noreturn]] void grade_in_child(const Lesson& lesson, const std::string& path, Channel& channel) {
    try {
        channel.send(json_line(record_of(path, mark_file(lesson, path))));
        std::_Exit(exit_done);
    } catch (const std::exception& error) {
        channel.send(error.what());
        std::_Exit(exit_our_fault);
    }
}

} // namespace

Graded grade_apart(const Lesson& lesson, const std::string& path, std::chrono::milliseconds time_limit) {
    std::array<int, 2> ends{};
    const int child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process to mark in");
    }
    close(ends[child == 0 ? 0 : 1]);
    Channel channel{Descriptor(ends[child == 0 ? 1 : 0])};
    if (child == 0) {
        confine_this_process(time_limit);
        grade_in_child(lesson, path, channel);
    }
    const std::optional<Channel::Frame> reply = channel.receive();
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (reply && WIFEXITED(status) && WEXITSTATUS(status) == exit_done) {
        return {Json::parse(reply->bytes)};
    }
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGALRM) {
        const std::string limit = time_text(static_cast<double>(time_limit.count()));
        return graded_zero(lesson, path, fmt::format("It was stopped at the time limit of {}.", limit));
    }
    if (signal == SIGKILL) {
        return graded_zero(lesson, path, "The system stopped it, most likely for want of memory.");
    }
    const std::string cause = reply ? reply->bytes : strsignal(signal);
    return {graded_zero(lesson, path, fmt::format("Marking failed, through a fault of Loopwright: {}.", cause)).record,
            true};
}

Graded graded_zero(const Lesson& lesson, const std::string& path, const std::string& problem) {
    return {record_of(path, zero_marks(lesson, problem))};
}

} // namespace lw
