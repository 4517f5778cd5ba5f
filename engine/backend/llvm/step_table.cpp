#include "engine/backend/llvm/step_table.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

namespace lw {
namespace {

/// Reads this machine's code. LLVM's back end for it must have been started.
class Decoder {
public:
    struct Decoded {
        uint64_t size = 0;
        bool is_filler = false;
        bool falls_through = true;
        std::optional<uint64_t> target;
    };

    Decoder() {
        llvm::InitializeNativeTargetDisassembler();
        const std::string triple = llvm::sys::getProcessTriple();
        std::string error;
        const llvm::Target& back_end = *llvm::TargetRegistry::lookupTarget(triple, error);
        registers_.reset(back_end.createMCRegInfo(triple));
        syntax_.reset(back_end.createMCAsmInfo(*registers_, triple, {}));
        subtarget_.reset(back_end.createMCSubtargetInfo(triple, llvm::sys::getHostCPUName(), ""));
        instructions_.reset(back_end.createMCInstrInfo());
        analysis_.reset(back_end.createMCInstrAnalysis(instructions_.get()));
        context_.emplace(llvm::Triple(triple), syntax_.get(), registers_.get(), subtarget_.get());
        disassembler_.reset(back_end.createMCDisassembler(*subtarget_, *context_));
    }

    std::optional<Decoded> decode(std::span<const uint8_t> code, uint64_t offset) const {
        llvm::MCInst instruction;
        Decoded decoded;
        if (disassembler_->getInstruction(instruction, decoded.size, {code.data() + offset, code.size() - offset},
                                          offset, llvm::nulls()) != llvm::MCDisassembler::Success) {
            return std::nullopt;
        }
        const llvm::StringRef name = instructions_->getName(instruction.getOpcode());
        decoded.is_filler = name.starts_with("NOOP") || name.ends_with("_PREFIX") || name == "HINT";
        decoded.falls_through = !instructions_->get(instruction.getOpcode()).isBarrier();
        if (uint64_t target = 0;
            analysis_->isBranch(instruction) && analysis_->evaluateBranch(instruction, offset, decoded.size, target)) {
            decoded.target = target;
        }
        return decoded;
    }

private:
    std::unique_ptr<llvm::MCRegisterInfo> registers_;
    std::unique_ptr<llvm::MCAsmInfo> syntax_;
    std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
    std::unique_ptr<llvm::MCInstrInfo> instructions_;
    std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
    std::optional<llvm::MCContext> context_;
    std::unique_ptr<llvm::MCDisassembler> disassembler_;
};

} // namespace

StepTable::StepTable(std::span<const uint8_t> code) {
    static const Decoder decoder;
    static std::mutex in_use;
    const std::scoped_lock lock(in_use);
    // A prefix belongs to the instruction that follows it, and so may padding.
    std::vector<Decoder::Decoded> steps;
    uint32_t start = 0;
    while (const std::optional<Decoder::Decoded> decoded = decoder.decode(code, end_)) {
        end_ += decoded->size;
        if (!decoded->is_filler) {
            rows_.push_back({std::exchange(start, end_)});
            steps.push_back(*decoded);
        }
    }
    for (int position = 0; position < std::ssize(steps); position++) {
        if (const std::optional<uint64_t> target = steps[position].target; target && *target < end_) {
            const int head = position_at(*target);
            // A jump back that is always made more often ends a rare detour than a loop.
            const bool ends_loop = head <= position && steps[position].falls_through;
            if (rows_[head].jump < 0 && (ends_loop || (head > 0 && !steps[head - 1].falls_through))) {
                rows_[head].jump = position;
            }
        }
    }
}

int StepTable::position_at(uint32_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(rows_, offset, {}, &Row::offset) - rows_.begin()) - 1;
}

StepTable::Step StepTable::before(uint32_t offset) const {
    if (offset >= end_ || rows_.empty()) {
        return {offset > 0 ? offset - 1 : 0};
    }
    const int here = position_at(offset);
    const int position = rows_[here].jump >= 0 ? rows_[here].jump : std::max(here - 1, 0);
    const bool is_last = position + 1 == std::ssize(rows_);
    return {(is_last ? end_ : rows_[position + 1].offset) - 1, position};
}

} // namespace lw
