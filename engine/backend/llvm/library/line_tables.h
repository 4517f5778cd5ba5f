#pragma once

// Private to the files that write a library.

#include "engine/backend/llvm/library/static_library.h"
#include "engine/lower/machine/program.h"

#include <llvm/IR/DIBuilder.h>

#include <unordered_map>

namespace lw {

/// Makes the line tables of a module point at the user's source.
class LineTables {
public:
    LineTables(llvm::Module& module, const LibraryRequest& request);

    /// For a function whose lines count its unit's instructions. Stages that are computed inside the instance's own
    /// appear as inlined functions.
    void relocate(llvm::Function& function, const machine::Instance& instance);
    void finish() { builder_.finalize(); }

private:
    llvm::DIFile* file_of(FileId file);
    Span span_of(const machine::Source& source) const;
    llvm::DISubprogram* subprogram(llvm::StringRef name, Span span);
    llvm::DISubprogram* subprogram_of(StageId stage);
    llvm::DILocation* location(Span span, llvm::DISubprogram* within, llvm::DILocation* caller);

    const Pipeline& pipeline_;
    const Sources& sources_;
    llvm::DIBuilder builder_;
    std::unordered_map<FileId, llvm::DIFile*> files_;
    std::unordered_map<StageId, llvm::DISubprogram*> stages_;
};

} // namespace lw
