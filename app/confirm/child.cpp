#include "app/confirm/child.h"

#include "engine/base/cancel.h"
#include "engine/live/stopwatch.h"
#include "engine/live/system/descriptor.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

namespace lw {
namespace {

/// Of the start of what is printed, and of its end.
constexpr size_t kept_bytes = 32'768;
constexpr int poll_ms = 20;

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& more) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; entry++) {
        if (!more.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
            entries.emplace_back(*entry);
        }
    }
    for (const auto& [name, value] : more) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

/// In a process group of its own, since a compiler starts further programs. Gives an error number.
int spawn_child(const ChildCommand& command, int output, int& id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::vector<std::string> words = command.words;
    std::vector<std::string> entries = environment_with(command.environment);
    const int error = posix_spawnp(&id, words[0].c_str(), &actions, &attributes, pointers_to(words).data(),
                                   pointers_to(entries).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// Gives whether there was something.
bool take_printed(const Descriptor& pipe, std::string& printed) {
    constexpr std::string_view gap = "\n[...]\n";
    std::array<char, 16'384> block{};
    pollfd watched{.fd = pipe.get(), .events = POLLIN};
    const ssize_t count = poll(&watched, 1, poll_ms) > 0 ? read(pipe.get(), block.data(), block.size()) : 0;
    printed.append(block.data(), std::max<ssize_t>(count, 0));
    if (printed.size() > 2 * kept_bytes + gap.size()) {
        printed.replace(kept_bytes, printed.size() - 2 * kept_bytes, gap);
    }
    return count > 0;
}

/// It leaves the process to be waited for, so that its id cannot pass to another before its group is ended.
bool has_ended(int id) {
    siginfo_t info{};
    return waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

} // namespace

ChildOutcome run_child(const ChildCommand& command, std::chrono::milliseconds limit, const std::stop_token& stop) {
    throw_if_stopped(stop);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    const Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    int id = 0;
    if (const int error = spawn_child(command, writing.get(), id); error != 0) {
        return {fmt::format("could not be started ({}: {})", command.words[0], std::generic_category().message(error))};
    }
    ChildOutcome outcome;
    const Stopwatch watch;
    const auto is_overdue = [&] { return watch.ms() > static_cast<double>(limit.count()); };
    while (!has_ended(id) && !is_overdue() && !stop.stop_requested()) {
        take_printed(reading, outcome.printed);
    }
    const bool was_stopped = !has_ended(id);
    kill(-id, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(id, &status, 0));
    throw_if_stopped(stop);
    while (take_printed(reading, outcome.printed) && !is_overdue()) {
    }
    if (was_stopped) {
        outcome.failure =
            fmt::format("did not end within {:g} s, and was stopped", std::chrono::duration<double>(limit).count());
    } else if (WIFSIGNALED(status)) {
        outcome.failure = fmt::format("ended with a signal ({})", sigdescr_np(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        outcome.failure = fmt::format("ended with status {}", WEXITSTATUS(status));
    }
    return outcome;
}

} // namespace lw
