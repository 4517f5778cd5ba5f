#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace lw {

struct ChildCommand {
    /// The first is the program, which is looked for in PATH.
    std::vector<std::string> words;
    std::filesystem::path folder;
    /// Beside ours.
    std::map<std::string, std::string> environment;
};

struct ChildOutcome {
    /// How it went wrong, as in "ended with status 1". Empty if it did not.
    std::string failure;
    /// Standard output and standard error together. The middle of a very long text is left out.
    std::string printed;
};

/// Waits for the program, and then ends all that it started. Throws Cancelled.
ChildOutcome run_child(const ChildCommand& command, std::chrono::milliseconds limit, const std::stop_token& stop);

} // namespace lw
