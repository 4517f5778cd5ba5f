#pragma once

#include "tests/support/scratch.h"

namespace lw {

/// A program, started in a scratch folder and without a display. It is killed with this object.
class Process {
public:
    /// One without a folder is looked for on the PATH.
    Process(const Scratch& scratch, std::vector<std::string> words, const std::string& program = LOOPWRIGHT_PROGRAM);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id() const { return id_; }
    /// What it has written so far.
    std::string out() const;
    std::string err() const;
    /// Gives the exit status, or for a signal 128 and its number.
    int wait();

private:
    std::string out_path_;
    std::string err_path_;
    int id_ = 0;
};

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

Outcome run_loopwright(const Scratch& scratch, std::vector<std::string> words);
/// A command line for `sh`.
Outcome run_shell(const Scratch& scratch, const std::string& command);

} // namespace lw
