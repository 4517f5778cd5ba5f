#pragma once

// Private to the files that write LLVM IR.

#include "engine/backend/llvm/code_generator.h"

#include <llvm/IR/IRBuilder.h>

namespace lw {

/// Writes a unit as a function that fits `abi::Callable`. Instruction i stands on line i + 1 of the line table.
/// `names` is empty, or has a name or an empty string for each instruction.
llvm::Function* emit_unit(llvm::Module& module, const machine::Unit& unit, const Target& target,
                          std::span<const std::string> names = {});

/// What the target's fast-math options permit.
llvm::FastMathFlags fast_math_flags(const Target& target);

/// As in registers, where a bool has one bit.
llvm::Type* llvm_type(llvm::LLVMContext& context, Type type);

/// An operator from Op::Cast to Op::Tanh, or Op::Broadcast. `types` are those of its operands.
llvm::Value* emit_operation(llvm::IRBuilder<>& builder, Op op, Type type, std::span<const Type> types,
                            std::span<llvm::Value* const> operands);

/// Code::Fixed or Code::Dot.
llvm::Value* emit_fixed_point(llvm::IRBuilder<>& builder, const Target& target, const machine::Instruction& instruction,
                              std::span<const Type> types, std::span<llvm::Value* const> operands);

/// Op::Reduce by `op`, of a vector of this type.
llvm::Value* emit_reduction(llvm::IRBuilder<>& builder, Op op, Type type, llvm::Value* vector);

// Of float32, in any number of lanes. The first two are within a few units in the last place.
llvm::Value* emit_exp(llvm::IRBuilder<>& builder, llvm::Value* x);
llvm::Value* emit_log(llvm::IRBuilder<>& builder, llvm::Value* x);
llvm::Value* emit_pow(llvm::IRBuilder<>& builder, llvm::Value* x, llvm::Value* y);

/// A load, store, gather or scatter, with its operands by name.
struct MemoryAccess {
    Type type;
    llvm::Value* pointer = nullptr;
    /// Lane i is `offsets[i]` elements from the pointer, or without offsets, `i * stride` (an int64).
    llvm::Value* offsets = nullptr;
    llvm::Value* stride = nullptr;
    llvm::Value* mask = nullptr;
    /// Absent for a read.
    llvm::Value* stored = nullptr;
    bool seldom = false;
    /// If the offsets are a clamp of `start + i * stride`, with a constant stride, this is that start (an int32).
    llvm::Value* start = nullptr;
    /// Tells it from accesses to other buffers.
    llvm::MDNode* tag = nullptr;
};

/// Gives what is read. It writes only the lanes that are on, and reads no page of memory but theirs and those between.
llvm::Value* emit_access(llvm::IRBuilder<>& builder, const Target& target, const MemoryAccess& access);

/// Every `stride`th lane of a vector, from the one at `phase` on.
llvm::Value* emit_deinterleave(llvm::IRBuilder<>& builder, const Target& target, llvm::Value* vector, int stride,
                               int phase);
/// Code::Interleave.
llvm::Value* emit_interleave(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> vectors);

/// The atomic accesses, of one element. They order nothing else, as threads meet again before the result is read.
void emit_update(llvm::IRBuilder<>& builder, Op op, Type type, llvm::Value* pointer, llvm::Value* value);
struct AtomicAttempt {
    /// The bits of the element, at the head of the block to go back to.
    llvm::PHINode* seen = nullptr;
    llvm::Value* value = nullptr;
};
AtomicAttempt emit_attempt(llvm::IRBuilder<>& builder, Type type, llvm::Value* pointer);
void emit_commit(llvm::IRBuilder<>& builder, const AtomicAttempt& attempt, llvm::Value* pointer, llvm::Value* value);

/// In the function's entry block, where it costs nothing.
llvm::AllocaInst* emit_stack_slot(llvm::IRBuilder<>& builder, llvm::Type* type);

} // namespace lw
