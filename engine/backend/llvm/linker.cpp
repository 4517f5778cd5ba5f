#include "engine/backend/llvm/linker.h"

#include "engine/backend/llvm/code_generator.h"
#include "engine/backend/llvm/step_table.h"
#include "engine/base/diagnostics.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/ExecutionEngine/Orc/EPCDynamicLibrarySearchGenerator.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include <atomic>

namespace lw {

namespace {

namespace orc = llvm::orc;

void or_throw(llvm::Error error) {
    if (error) {
        throw InternalError("cannot load generated code: " + llvm::toString(std::move(error)));
    }
}

template <typename Result>
Result or_throw(llvm::Expected<Result> result) {
    or_throw(result.takeError());
    return std::move(*result);
}

/// From this offset in the function on, the code is for this instruction. The last row has -1, and ends the function.
struct LineRow {
    uint64_t offset = 0;
    int instruction = 0;
};

std::vector<LineRow> read_line_table(llvm::StringRef bytes) {
    const auto object = or_throw(llvm::object::ObjectFile::createObjectFile({bytes, unit_symbol}));
    const auto dwarf = llvm::DWARFContext::create(*object);
    std::vector<LineRow> rows{{}};
    for (const auto& unit : dwarf->compile_units()) {
        for (const llvm::DWARFDebugLine::Row& row : dwarf->getLineTableForUnit(unit.get())->Rows) {
            // Line 0 is LLVM's own code, such as a spill, which goes with what came before it.
            if (row.EndSequence || row.Line > 0) {
                rows.push_back({row.Address.Address, row.EndSequence ? -1 : static_cast<int>(row.Line) - 1});
            }
        }
    }
    return rows;
}

} // namespace

struct Linker::Session {
    Session()
        : execution(or_throw(
              orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))),
          layer(execution), process(execution.createBareJITDylib("process")) {
        process.addGenerator(or_throw(orc::EPCDynamicLibrarySearchGenerator::GetForTargetProcess(execution)));
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { llvm::consumeError(execution.endSession()); }

    orc::ExecutionSession execution;
    orc::ObjectLinkingLayer layer;
    /// The C library.
    orc::JITDylib& process;
    std::atomic<int64_t> libraries = 0;
};

/// Each has a library of its own, so that all can use one symbol, and each can be unloaded alone.
class Linker::LinkedUnit : public UnitCode {
public:
    LinkedUnit(std::shared_ptr<Session> session, std::string object)
        : session_(std::move(session)), object_(std::move(object)),
          library_(session_->execution.createBareJITDylib(std::to_string(session_->libraries++))) {}
    LinkedUnit(const LinkedUnit&) = delete;
    LinkedUnit& operator=(const LinkedUnit&) = delete;
    ~LinkedUnit() override { llvm::consumeError(session_->execution.removeJITDylib(library_)); }

    void load() {
        library_.addToLinkOrder(session_->process);
        or_throw(session_->layer.add(library_, llvm::MemoryBuffer::getMemBufferCopy(object_, unit_symbol)));
        entry_ = or_throw(session_->execution.lookup({&library_}, unit_symbol)).getAddress().toPtr<void*>();
    }

    void* entry() const override { return entry_; }

    int instruction_at(uintptr_t address) const override {
        // Read late, so that no edit waits for it.
        std::call_once(rows_read_, [&] { rows_ = read_line_table(object_); });
        const uint64_t offset = address - reinterpret_cast<uintptr_t>(entry_);
        return std::prev(std::ranges::upper_bound(rows_, offset, {}, &LineRow::offset))->instruction;
    }

    Step step_before(uintptr_t address) const override {
        if (instruction_at(address) < 0) {
            return {};
        }
        std::call_once(steps_read_,
                       [&] { steps_ = StepTable({static_cast<const uint8_t*>(entry_), rows_.back().offset}); });
        const auto entry = reinterpret_cast<uintptr_t>(entry_);
        const StepTable::Step step = steps_.before(address - entry);
        return {instruction_at(entry + step.offset), step.position};
    }

private:
    std::shared_ptr<Session> session_;
    std::string object_;
    orc::JITDylib& library_;
    void* entry_ = nullptr;
    mutable std::once_flag rows_read_;
    mutable std::vector<LineRow> rows_;
    mutable std::once_flag steps_read_;
    mutable StepTable steps_;
};

Linker::Linker() : session_(std::make_shared<Session>()) {}

std::shared_ptr<const UnitCode> Linker::link(std::string object) {
    const auto unit = std::make_shared<LinkedUnit>(session_, std::move(object));
    unit->load();
    return unit;
}

} // namespace lw
