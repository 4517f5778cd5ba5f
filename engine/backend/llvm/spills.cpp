#include "engine/backend/llvm/spills.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace lw {
namespace {

class SpillFinder : public llvm::MachineFunctionPass {
public:
    explicit SpillFinder(SpillReport& report) : MachineFunctionPass(identity), report_(report) {}

    void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
        usage.setPreservesAll();
        usage.addRequired<llvm::MachineLoopInfoWrapperPass>();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(llvm::MachineFunction& function) override {
        const llvm::MachineLoopInfo& loops = getAnalysis<llvm::MachineLoopInfoWrapperPass>().getLI();
        const llvm::TargetInstrInfo* info = function.getSubtarget().getInstrInfo();
        llvm::MapVector<const llvm::MachineLoop*, LoopSpills> found;
        for (const llvm::MachineBasicBlock& block : function) {
            if (const llvm::MachineLoop* loop = loops.getLoopFor(&block)) {
                for (const llvm::MachineInstr& instruction : block) {
                    add(instruction, info, found[loop]);
                }
            }
        }
        report_.loops.clear();
        for (const auto& [loop, spills] : found) {
            if (spills.instruction > 0 && spills.stores + spills.loads > 0) {
                report_.loops.push_back(spills);
            }
        }
        return false;
    }

private:
    void add(const llvm::MachineInstr& instruction, const llvm::TargetInstrInfo* info, LoopSpills& spills) const {
        const auto is_some = [](std::optional<llvm::LocationSize> size) { return size && !size->isZero(); };
        spills.instructions += instruction.isMetaInstruction() ? 0 : 1;
        spills.stores += is_some(instruction.getSpillSize(info)) || is_some(instruction.getFoldedSpillSize(info));
        spills.loads += is_some(instruction.getRestoreSize(info)) || is_some(instruction.getFoldedRestoreSize(info));
        const int at = instruction.getDebugLoc() ? static_cast<int>(instruction.getDebugLoc().getLine()) - 1 : -1;
        if (at > spills.instruction && report_.unit->instructions[at].code == machine::Code::EndLoop) {
            spills.instruction = at;
        }
    }

    /// LLVM tells passes apart by its address.
    static inline char identity = 0;

    SpillReport& report_;
};

} // namespace

llvm::Pass* make_spill_finder(SpillReport& report) {
    return new SpillFinder(report);
}

} // namespace lw
