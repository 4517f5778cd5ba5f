#pragma once

#include "engine/front/front.h"
#include "engine/live/request.h"
#include "engine/lower/lower.h"

namespace lw {

/// All that decides the code. From it the worker makes the same IR as the session, without touching a file.
struct Recipe {
    std::string path;
    std::string text;
    /// The other files that were read, by path.
    std::map<std::string, std::string> files;
    /// Without those of inputs and outputs, which change no code.
    Bindings bindings;
    /// In full.
    std::string target;
    std::string generator;
    int pipeline = 0;
    Project project;
    /// The files that host code loaded, by path.
    std::map<std::string, SharedArray> data;
    /// GLSL that stands in for generated kernels, by their place in the program.
    std::map<int, std::string> kernels;

    bool operator==(const Recipe&) const = default;
};

/// One revision's text, on its way to lowered code.
struct Program {
    Target target;
    /// Its diagnostics grow as the work goes on.
    FrontResult front;
    /// It is to be lowered with witnesses.
    bool is_for_trace = false;
    std::optional<Lowered> lowered;
    /// The same wherever the same IR was made, so that ids mean the same on both sides.
    uint64_t fingerprint = 0;

    const Pipeline& pipeline() const { return *front.pipeline; }
};

/// It reads the recipe's own files, so the recipe must outlive it.
FrontRequest front_request_of(const Recipe& recipe, const Target& target, const std::stop_token& stop);
/// Runs the front end. It has no pipeline if the text or the target is at fault. Readers that are given stand in for
/// the recipe's own files. Throws Cancelled.
std::shared_ptr<Program> read_program(const Recipe& recipe, const FileReader& read_file, const std::stop_token& stop,
                                      const DirectiveFilter& amend = {}, const DataReader& read_data = {});
/// Gives false if the schedule is at fault. Throws Cancelled.
bool lower_program(Program& program, const std::stop_token& stop);
/// Pays the one-off costs of the two above, such as building the tables of the API, unless they are paid.
void warm_up_lowering();

} // namespace lw
