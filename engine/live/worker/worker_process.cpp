#include "engine/live/worker/worker_process.h"

#include "engine/live/worker/protocol.h"
#include "engine/live/worker/worker.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <system_error>

namespace lw {
namespace {

/// Gives our end of the channel.
Descriptor spawn_worker(const std::string& program, int64_t memory_limit, int& id) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a channel to the worker");
    }
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    // A worker that is frozen in the middle of a message must not freeze its session.
    const timeval patience{.tv_sec = 5};
    setsockopt(ours.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(ours.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), worker_channel_number);
    // Standard output belongs to the command's own results.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    std::array<std::string, 3> words{"loopwright", std::string(worker_argument), std::to_string(memory_limit)};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    const int error = posix_spawn(&id, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start the worker '" + program + "'");
    }
    return ours;
}

} // namespace

WorkerProcess::WorkerProcess(const std::string& program, int64_t memory_limit)
    : channel_(spawn_worker(program, memory_limit, id_)) {}

int WorkerProcess::end() {
    int status = 0;
    if (const int id = std::exchange(id_, 0); id != 0) {
        kill(id, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(id, &status, 0));
    }
    return status;
}

} // namespace lw
