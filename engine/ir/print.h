#pragma once

#include "engine/base/listing.h"
#include "engine/ir/ir.h"

namespace lw {

/// One line, in the user's names. What is used several times is named once: `t * t where t = a[x] + b[x]`.
std::string to_string(Expr e);

struct PrintOptions {
    /// By FuncId. Without them a Func is named after its buffer.
    std::vector<std::string> func_names;
};

/// The statement as people read it, with runs of checks and bounds grouped and folded.
Listing print(const Ir& ir, StmtId root, const PrintOptions& options = {});

/// The same as plain text.
std::string to_string(const Ir& ir, StmtId root);

} // namespace lw
