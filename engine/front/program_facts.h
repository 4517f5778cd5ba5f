#pragma once

// What the front end takes from and tells of a document that runs pipelines by itself.

#include "engine/pipeline/pipeline.h"

#include <functional>

namespace lw {

/// The binding whose words `main` gets as its arguments.
constexpr std::string_view program_arguments_name = "argv";

/// A file that host code loads.
struct LoadedData {
    Type type;
    std::vector<int64_t> extents;
    /// Dense, with dimension 0 innermost.
    std::shared_ptr<const std::byte> bytes;
};

/// Gives nothing if there is no such file, and throws a `std::runtime_error` if it cannot be read.
using DataReader = std::function<std::optional<LoadedData>(const std::string& path)>;

/// A `realize` or `compile_to_*` that was executed.
struct ReachedPipeline {
    /// Of its first output.
    std::string name;
    /// Such as `realize`.
    std::string call;
    /// Empty unless it is realized.
    std::vector<Estimate> size;
    Span span;
    /// How much the host code had printed by then.
    size_t printed = 0;
    /// A run of it writes lines, since it has a `print` or is traced.
    bool writes_lines = false;
};

/// A `print_loop_nest` that was executed.
struct WantedNest {
    /// How much the host code had printed by then, and how many pipelines it had reached.
    size_t printed = 0;
    size_t pipelines_before = 0;
};

/// What `trace_stores` and its kin have asked to be told of a Func or an input.
struct Tracing {
    FuncId func;
    /// In place of a Func.
    BufferId input;
    bool loads = false;
    bool stores = false;
    bool realizations = false;
};

} // namespace lw
