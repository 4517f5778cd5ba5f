#pragma once

// Private to the files that write a library.

#include "engine/backend/llvm/library/globals.h"
#include "engine/backend/llvm/library/static_library.h"

namespace lw {

/// Defines the metadata and the functions that the header declares, in a module that holds the runtime.
void add_entry_points(const LibraryRequest& request, Globals& globals, llvm::Function* compute, llvm::Function* query);

} // namespace lw
