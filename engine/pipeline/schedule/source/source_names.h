#pragma once

#include "engine/base/id.h"

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace lw {

/// The C++ that reaches each part of a pipeline where the document finishes it, such as `levels[2]` or `r.x`.
/// What is out of scope there is missing.
struct SourceNames {
    std::unordered_map<FuncId, std::string> funcs;
    /// Vars, RVars and scalar inputs.
    std::unordered_map<VarId, std::string> vars;
    /// Inputs.
    std::unordered_map<BufferId, std::string> buffers;
    /// The `Output<Buffer<T>>`s, which have `dim`.
    std::unordered_map<FuncId, std::string> output_buffers;
    /// The Funcs whose name is that of an Input or Output, which has only some of a Func's methods.
    std::unordered_set<FuncId> ports;
    /// What Halide calls the Funcs that here take the name of a variable, which decides how `get_func` counts.
    std::unordered_map<FuncId, std::string> halide_names;
    bool is_generator = false;
};

} // namespace lw
