#pragma once

namespace lw {

/// Lets targets have `mcpu` and `mattr`, by LLVM's tables. It costs nothing until one has.
void describe_processors();

} // namespace lw
