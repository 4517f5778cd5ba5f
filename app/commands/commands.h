#pragma once

#include "app/commands/export/export_options.h"
#include "engine/live/session.h"

namespace lw {

constexpr int exit_done = 0;
/// The pipeline or its data is at fault.
constexpr int exit_bad_input = 1;
constexpr int exit_wrong_usage = 2;
constexpr int exit_our_fault = 3;

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class View : uint8_t {
    Loops,
    Stmt,
    Llvm,
    Assembly,
    Glsl,
    Spirv,
    Schedule,
    Passes,
    Cost,
    Advice,
    PlainLoops,
    Pipelines,
    /// The first file of an export.
    C,
    Cpp,
    Cuda,
    Hip,
    OpenCl,
};

/// What the command line asks for.
struct Invocation {
    /// Null for the IDE.
    int (*command)(const Invocation&) = nullptr;
    /// Without its text and goal.
    Request request;
    std::chrono::milliseconds time_limit = SessionOptions().time_limit;
    View view = View::Loops;
    /// For `show --view stmt`.
    std::optional<std::string> pass;
    bool diff = false;
    bool json = false;
    /// For `compare`: the file B, and the diffs to print. The request has A.
    std::string second_path;
    std::vector<std::string> diffs;
    /// For `confirm`, whose baseline is the second path.
    std::string halide_folder;
    /// For `export`: the folder.
    std::string output;
    ExportOptions exported;
    /// For `grade`: a lesson's name, number or folder, and the files and folders to mark.
    std::string lesson;
    std::vector<std::string> submissions;
    /// For `targets`. The other commands have it in their target.
    std::string device;
    /// Folders, for the commands that run kernels.
    std::string dump_kernels;
    std::string load_kernels;
};

// Each gives the exit status, or throws DataError or UsageError.
int run_command(const Invocation& invocation);
int show_command(const Invocation& invocation);
int bench_command(const Invocation& invocation);
int watch_command(const Invocation& invocation);
int compare_command(const Invocation& invocation);
int verify_command(const Invocation& invocation);
int confirm_command(const Invocation& invocation);
int export_command(const Invocation& invocation);
int grade_command(const Invocation& invocation);
int targets_command(const Invocation& invocation);

/// What `work` gives, unless it throws: then the message goes to standard error, and the status tells whose fault it
/// is.
int exit_status_of(const std::function<int()>& work);

} // namespace lw
