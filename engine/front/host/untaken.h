#pragma once

#include "engine/front/syntax/ast.h"

namespace lw::front {

/// Once the document has run: the branches of its own file that were reached and never taken, and what follows a
/// `return` that always was. In the order of the text.
std::vector<Span> untaken_branches(const Syntax& syntax);

} // namespace lw::front
