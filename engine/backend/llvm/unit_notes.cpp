#include "engine/backend/llvm/unit_notes.h"

#include "engine/base/diagnostics.h"

#include <cstring>
#include <map>

namespace lw {
namespace {

struct NotesEnd {
    double compile_ms = 0;
    uint64_t spills = 0;
};

/// The bytes of machine code that were made for each of the unit's instructions.
std::map<int, int64_t> bytes_by_instruction(const UnitCode& code) {
    std::map<int, int64_t> bytes;
    auto address = reinterpret_cast<uintptr_t>(code.entry());
    for (int at = code.instruction_at(address); at >= 0; at = code.instruction_at(++address)) {
        bytes[at]++;
    }
    return bytes;
}

} // namespace

std::string with_notes(std::string object, const UnitNotes& notes) {
    const NotesEnd end{notes.compile_ms, notes.spills.size()};
    object.append(reinterpret_cast<const char*>(notes.spills.data()), notes.spills.size() * sizeof(LoopSpills));
    object.append(reinterpret_cast<const char*>(&end), sizeof end);
    return object;
}

UnitNotes notes_in(std::string_view bytes) {
    const auto take_last = [&](auto& record) {
        if (bytes.size() < sizeof record) {
            throw InternalError("a cached object has no notes");
        }
        std::memcpy(&record, &bytes[bytes.size() - sizeof record], sizeof record);
        bytes.remove_suffix(sizeof record);
    };
    NotesEnd end;
    take_last(end);
    UnitNotes notes{end.compile_ms};
    while (notes.spills.size() < end.spills) {
        take_last(*notes.spills.emplace(notes.spills.begin()));
    }
    return notes;
}

CodeFacts facts_of_units(const Ir& ir, std::span<const machine::Instance> instances, std::span<const NotedUnit> units) {
    std::vector<std::map<int, int64_t>> sizes;
    sizes.reserve(units.size());
    for (const NotedUnit& unit : units) {
        sizes.push_back(bytes_by_instruction(*unit.code));
    }
    // A unit was compiled once, however many stages use it.
    std::vector<int64_t> bytes_in_all_uses(units.size());
    for (const machine::Instance& instance : instances) {
        for (const auto& [at, bytes] : sizes[instance.unit]) {
            bytes_in_all_uses[instance.unit] += bytes;
        }
    }
    CodeFacts facts;
    std::map<StageId, CodeFacts::Stage> stages;
    for (const machine::Instance& instance : instances) {
        const UnitNotes& notes = units[instance.unit].notes;
        const double ms_per_byte = notes.compile_ms / static_cast<double>(bytes_in_all_uses[instance.unit]);
        for (const auto& [at, bytes] : sizes[instance.unit]) {
            const StmtId stmt = instance.sources[at].stmt;
            const StageId stage = stmt && ir[stmt].site.stage ? ir[stmt].site.stage : ir[instance.stmt].site.stage;
            CodeFacts::Stage& record = stages.try_emplace(stage, stage).first->second;
            record.bytes += bytes;
            record.compile_ms += ms_per_byte * static_cast<double>(bytes);
        }
        for (const LoopSpills& loop : notes.spills) {
            facts.spills.push_back(
                {instance.sources.at(loop.instruction).stmt, loop.stores, loop.loads, loop.instructions});
        }
    }
    for (const auto& [stage, record] : stages) {
        if (stage) {
            facts.stages.push_back(record);
        }
    }
    return facts;
}

} // namespace lw
