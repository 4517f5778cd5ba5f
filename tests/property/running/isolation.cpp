#include "tests/property/running/isolation.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

namespace lw::property {
namespace {

/// Small enough that a pipe carries it whole.
struct Message {
    bool finished = false;
    Verdict verdict = Verdict::Accepted;
    Phase phase = Phase::Lowering;
    char detail[1000] = {};
};

/// Takes every `processes`th item, starting at `next`.
struct Child {
    int next = 0;
    Phase phase = Phase::Lowering;
    pid_t id = 0;
    int pipe = -1;
};

void send_message(int pipe, const Message& message) {
    if (write(pipe, &message, sizeof message) != sizeof message) {
        _exit(1);
    }
}

[[noreturn]] void work_in_child(int pipe, int first, int count, const Isolation& isolation, const Attempt& attempt) {
    const rlimit no_core_files{};
    setrlimit(RLIMIT_CORE, &no_core_files);
    for (int index = first; index < count; index += isolation.processes) {
        alarm(isolation.seconds);
        const Outcome outcome = attempt(index, [&](Phase phase) { send_message(pipe, {.phase = phase}); });
        alarm(0);
        Message message{true, outcome.verdict, outcome.phase};
        outcome.detail.copy(message.detail, sizeof message.detail - 1);
        send_message(pipe, message);
    }
    _exit(0);
}

void start_child(Child& child, int count, const Isolation& isolation, const Attempt& attempt) {
    child.pipe = -1;
    if (child.next >= count) {
        return;
    }
    int ends[2];
    std::fflush(nullptr);
    if (pipe(ends) != 0) {
        throw std::system_error(errno, std::generic_category(), "pipe");
    }
    child.id = fork();
    if (child.id < 0) {
        throw std::system_error(errno, std::generic_category(), "fork");
    }
    if (child.id == 0) {
        close(ends[0]);
        work_in_child(ends[1], child.next, count, isolation, attempt);
    }
    close(ends[1]);
    child.pipe = ends[0];
}

/// Waits for a child that has closed its pipe, and says what that means for an item that it had not finished.
Outcome end_of(const Child& child) {
    int status = 0;
    close(child.pipe);
    waitpid(child.id, &status, 0);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        return {Verdict::Hang, child.phase, "it did not end"};
    }
    return {Verdict::Crash, child.phase, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited"};
}

} // namespace

void attempt_each(int count, const Isolation& isolation, const Attempt& attempt,
                  const std::function<void(int index, const Outcome&)>& report) {
    std::vector<Child> children(isolation.processes);
    for (int i = 0; i < isolation.processes; i++) {
        children[i].next = i;
        start_child(children[i], count, isolation, attempt);
    }
    while (std::ranges::any_of(children, [](const Child& child) { return child.pipe >= 0; })) {
        std::vector<pollfd> pipes(children.size());
        std::ranges::transform(children, pipes.begin(),
                               [](const Child& child) { return pollfd{child.pipe, POLLIN, 0}; });
        poll(pipes.data(), pipes.size(), -1);
        for (size_t i = 0; i < children.size(); i++) {
            Child& child = children[i];
            Message message;
            if (pipes[i].revents == 0) {
                continue;
            }
            if (read(child.pipe, &message, sizeof message) != sizeof message) {
                if (const Outcome outcome = end_of(child); child.next < count) {
                    report(child.next, outcome);
                }
                child.next += isolation.processes;
                start_child(child, count, isolation, attempt);
            } else if (message.finished) {
                report(child.next, {message.verdict, message.phase, message.detail});
                child.next += isolation.processes;
            } else {
                child.phase = message.phase;
            }
        }
    }
}

} // namespace lw::property
