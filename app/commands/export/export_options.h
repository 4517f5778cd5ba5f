#pragma once

#include <optional>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): the library's own name.
namespace CLI {
class App;
}

namespace lw {

struct Invocation;

/// What `export` is asked for, in the words of the command line. What is absent was not given.
struct ExportOptions {
    std::string format;
    std::optional<std::string> form;
    /// Of the function.
    std::optional<std::string> name;
    std::optional<std::string> theme;
    std::optional<std::string> factors;
    std::optional<int> threads;
    std::optional<std::string> overlay;
    std::optional<int> width;
    std::optional<double> seconds;
    /// The file to race against.
    std::optional<std::string> race;
};

/// All of them but `--output`.
void add_export_options(CLI::App& app, ExportOptions& options);
/// Throws UsageError for an option that the format has no use for.
void refuse_idle_options(const Invocation& invocation);

} // namespace lw
