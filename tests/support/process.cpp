#include "tests/support/process.h"

#include "engine/live/system/files.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

namespace lw {

Process::Process(const Scratch& scratch, std::vector<std::string> words, const std::string& program)
    : out_path_(scratch.write("standard-output", "")), err_path_(scratch.write("standard-error", "")) {
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        unsetenv(name);
    }
    words.insert(words.begin(), program);
    std::vector<char*> arguments(words.size() + 1);
    for (size_t index = 0; index < words.size(); index++) {
        arguments[index] = words[index].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, scratch.path().c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path_.c_str(), O_WRONLY | O_APPEND, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_path_.c_str(), O_WRONLY | O_APPEND, 0);
    const int error = posix_spawnp(&id_, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), words.front());
    }
}

Process::~Process() {
    if (id_ != 0) {
        kill(id_, SIGKILL);
        wait();
    }
}

std::string Process::out() const {
    return read_file(out_path_);
}

std::string Process::err() const {
    return read_file(err_path_);
}

int Process::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Outcome run_loopwright(const Scratch& scratch, std::vector<std::string> words) {
    Process process(scratch, std::move(words));
    const int status = process.wait();
    return {status, process.out(), process.err()};
}

Outcome run_shell(const Scratch& scratch, const std::string& command) {
    Process process(scratch, {"-c", command}, "sh");
    const int status = process.wait();
    return {status, process.out(), process.err()};
}

} // namespace lw
