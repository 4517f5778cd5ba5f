#pragma once

// Private to the files that write a library.

#include "engine/backend/llvm/library/static_library.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace lw {

/// The runtime, retargeted and optimised. What resources/export/object/runtime.c leaves to the export is still open,
/// and its `lw_object_` functions are still external.
std::unique_ptr<llvm::Module> load_runtime(llvm::LLVMContext& context, const LibraryRequest& request,
                                           llvm::TargetMachine& machine);

} // namespace lw
