#pragma once

#include "engine/base/listing.h"
#include "engine/ir/ir.h"

#include <map>

namespace lw {

/// One line, in the user's names. A long part that is used twice is named: `sum * sum where sum = ...`.
std::string to_string(Expr e);

struct PrintOptions {
    /// By FuncId. Without them a Func is named after its buffer.
    std::vector<std::string> func_names;
    /// What to call a shared expression that the user gave no name, such as the value of an inlined Func.
    std::map<OriginId, std::string> value_names;
};

/// The statement as people read it, with runs of checks and bounds grouped and folded.
Listing print(const Ir& ir, StmtId root, const PrintOptions& options = {});

/// The same as plain text.
std::string to_string(const Ir& ir, StmtId root);

} // namespace lw
