#pragma once

// Private to the files that write a library.

#include "engine/backend/llvm/library/globals.h"
#include "engine/backend/llvm/library/line_tables.h"
#include "engine/backend/llvm/unit_modules.h"

#include <llvm/Linker/Linker.h>

namespace lw {

/// Adds programs to a module that holds the runtime, with the tables that resources/export/object/units.h describes.
class ProgramWriter {
public:
    ProgramWriter(const LibraryRequest& request, UnitModules& modules, Globals& globals, LineTables& lines);

    /// Gives a function that fits `lw_pipeline::compute`. The titles of its units' functions are those of their stages.
    llvm::Function* write(StmtId root, const std::string& root_title);

private:
    /// What stands in the table of an instance's caller.
    struct Written {
        llvm::Function* function = nullptr;
        llvm::Constant* callable = nullptr;
        /// It, or one that it calls, waits for another thread.
        bool waits = false;
    };

    Written write_instance(const machine::Program& program, const machine::Instance& instance,
                           std::span<const Written> earlier, const std::string& title);
    llvm::Function* add_function(const machine::Unit& unit, const std::string& title);
    llvm::Constant* site_of(const machine::Instruction& instruction, size_t position, StmtId stmt);
    llvm::Constant* in_slots(llvm::ArrayRef<llvm::Constant*> pointers) const;
    llvm::Constant* constant_buffer(BufferId buffer);
    llvm::Function* write_entry(const machine::Entry& entry, const Written& root);

    const LibraryRequest& request_;
    const Ir& ir_;
    UnitModules& modules_;
    Globals& globals_;
    LineTables& lines_;
    llvm::Linker linker_;
    std::unordered_map<std::string, int> copies_;
    std::unordered_map<BufferId, llvm::Constant*> constants_;
};

} // namespace lw
