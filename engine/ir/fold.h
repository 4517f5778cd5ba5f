#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// One way to simplify a node that is about to be made. It gives nothing where it does not apply.
struct FoldRule {
    std::string_view name;
    std::vector<Op> ops;
    Expr (*apply)(const ExprNode& node);
};

/// In the order in which they are tried.
const std::vector<FoldRule>& fold_rules();

/// The result of the first rule that applies, or nothing.
Expr fold(const ExprNode& node);

} // namespace lw
