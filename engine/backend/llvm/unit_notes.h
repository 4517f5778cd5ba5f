#pragma once

#include "engine/backend/llvm/spills.h"
#include "engine/runtime/code_facts.h"
#include "engine/runtime/executable.h"

namespace lw {

/// What compiling a unit found out. It is kept with the object, so that a cached unit has it too.
struct UnitNotes {
    double compile_ms = 0;
    std::vector<LoopSpills> spills;
};

struct NotedUnit {
    std::shared_ptr<const UnitCode> code;
    UnitNotes notes;
};

/// The notes follow the object, where a linker does not look.
std::string with_notes(std::string object, const UnitNotes& notes);
/// Throws InternalError if the bytes do not end in notes.
UnitNotes notes_in(std::string_view bytes);

/// `units` has an entry for each of the program's units.
CodeFacts facts_of_units(const Ir& ir, std::span<const machine::Instance> instances, std::span<const NotedUnit> units);

} // namespace lw
