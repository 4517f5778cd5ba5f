#pragma once

#include "engine/front/front.h"
#include "engine/front/syntax/ast.h"

namespace lw::front {

/// Preprocesses and parses all of a document's files, and adds them to `sources`. Throws Rejection.
void read_syntax(const FrontRequest& request, IsLibraryType is_library_type, Sources& sources, Syntax& syntax);

} // namespace lw::front
