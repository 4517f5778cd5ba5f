#include "engine/backend/llvm/unit_modules.h"

#include "engine/backend/llvm/emitter.h"
#include "engine/backend/llvm/target_machine.h"
#include "engine/base/diagnostics.h"

#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>

#include <set>

namespace lw {

namespace {

/// Whether it reads what it writes. Only then is there anything for LLVM's own passes to do.
bool reads_back(const machine::Unit& unit) {
    std::set<int32_t> written;
    for (const machine::Instruction& instruction : unit.instructions) {
        if (instruction.writes()) {
            written.insert(instruction.memory);
        }
    }
    return std::ranges::any_of(unit.instructions, [&](const machine::Instruction& instruction) {
        return instruction.reads() && written.contains(instruction.memory);
    });
}

} // namespace

UnitModules::UnitModules(const Target& target)
    : target_(target), level_(target.number("opt-level")), machine_(make_target_machine(target)) {
    // The machine form has hoisted and shared all that it could, so what is left is to keep values out of memory:
    // small buffers, values that were just stored, and elements that a loop accumulates into.
    promotion_.add(llvm::createTypeBasedAAWrapperPass());
    promotion_.add(llvm::createSROAPass());
    promotion_.add(llvm::createEarlyCSEPass(true));
    promotion_.add(llvm::createLICMPass());
    if (level_ == 3) {
        promotion_.add(llvm::createReassociatePass());
        promotion_.add(llvm::createInstructionCombiningPass());
        promotion_.add(llvm::createEarlyCSEPass(true));
    }
}

std::unique_ptr<llvm::Module> UnitModules::make(llvm::LLVMContext& context, const machine::Unit& unit,
                                                std::span<const std::string> names) {
    context.setDiscardValueNames(names.empty());
    auto module = std::make_unique<llvm::Module>(unit_symbol, context);
    module->setTargetTriple(machine_->getTargetTriple().str());
    module->setDataLayout(machine_->createDataLayout());
    llvm::Function* function = emit_unit(*module, unit, target_, names);
    add_target_attributes(*function, target_);
    std::string fault;
    if (llvm::raw_string_ostream stream(fault); llvm::verifyFunction(*function, &stream)) {
        throw InternalError("malformed LLVM IR: " + fault);
    }
    if (level_ == 3 || (level_ == 2 && reads_back(unit))) {
        promotion_.run(*module);
    }
    return module;
}

} // namespace lw
