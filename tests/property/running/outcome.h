#pragma once

#include <functional>
#include <string>

namespace lw::property {

enum class Verdict {
    /// Every run gave what the algorithm means.
    Accepted,
    /// The front end or lowering reported an error.
    Refused,
    /// In every trial one of the pipeline's own checks ended the run, such as that of a fold that is too small.
    Stopped,
    /// It recomputes too much to be worth running.
    TooLong,
    WrongResult,
    /// An exception: a malformed program, or an access that the interpreter finds out of bounds.
    Fault,
    Crash,
    Hang,
};

/// How far a case had got.
enum class Phase { Lowering, Interpreter, MachineCode };

struct Outcome {
    Verdict verdict = Verdict::Accepted;
    Phase phase = Phase::Lowering;
    /// One line.
    std::string detail;

    bool failed() const { return verdict >= Verdict::WrongResult; }
};

/// `wrong result in the interpreter: ...`
std::string to_string(const Outcome& outcome);

/// Lowers the source with every pass verified. Then for each of its trials it runs the interpreter, and machine code
/// if that is wanted, and holds the outputs against the reference evaluator's.
/// Inputs have just the size that is asked for, and all buffers lie against guard pages. So it may well crash.
Outcome try_source(const std::string& source, bool with_machine_code, const std::function<void(Phase)>& entering);

} // namespace lw::property
