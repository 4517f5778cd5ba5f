#include "engine/backend/llvm/emitter.h"
#include "engine/lower/machine/idioms/strided_loads.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>

#include <algorithm>

namespace lw {

namespace {

constexpr uint64_t smallest_page = 4096;

llvm::BasicBlock* append_block(llvm::IRBuilder<>& builder, const char* name) {
    return llvm::BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

class AccessEmitter {
public:
    using Value = llvm::Value*;

    AccessEmitter(llvm::IRBuilder<>& builder, const Target& target, const MemoryAccess& access)
        : b_(builder), target_(target), access_(access), lanes_(access.type.lanes), align_(access.type.bytes()) {
        const Type in_memory = access.type.is_bool() ? Type::unsigned_int(8).with_lanes(lanes_) : access.type;
        type_ = llvm_type(b_.getContext(), in_memory);
        element_ = type_->getScalarType();
        stored_ = access.stored && access.type.is_bool() ? b_.CreateZExt(access.stored, type_) : access.stored;
    }

    Value emit() {
        Value result = choose_method();
        if (stored_) {
            return nullptr;
        }
        return access_.type.is_bool() ? b_.CreateIsNotNull(result) : result;
    }

private:
    Value choose_method() {
        if (lanes_ == 1) {
            return transfer(type_, access_.pointer, stored_);
        }
        const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(access_.stride);
        const int64_t stride = constant ? constant->getSExtValue() : 0;
        const bool has_wide_lanes = access_.type.bytes() >= 4;
        const bool can_mask =
            target_.implies("avx512_skylake") || target_.has("rvv") || (target_.implies("avx") && has_wide_lanes);
        const bool loads_closely = !stored_ && machine::is_worth_shuffling(stride, lanes_);
        if (access_.offsets) {
            if (loads_closely && stride > 0 && stride <= 4 && can_mask && !access_.mask) {
                return load_clamped(static_cast<int>(stride));
            }
        } else if (std::abs(stride) == 1 && (!access_.mask || can_mask)) {
            return dense(stride < 0);
        } else if (loads_closely) {
            return access_.mask ? load_whole_if_safe(stride) : load_and_shuffle(stride);
        }
        // A gather instruction is short, but on many processors much slower than a load for each lane.
        const bool can_gather = target_.implies("avx2") && has_wide_lanes && lanes_ >= 4;
        if (!stored_ && can_gather && (access_.seldom || access_.mask)) {
            Value pointers = b_.CreateGEP(element_, access_.pointer, offsets());
            return tagged(b_.CreateMaskedGather(type_, pointers, align_, access_.mask, zeros()));
        }
        return access_.mask || access_.seldom ? loop_over_lanes() : lane_by_lane();
    }

    Value zeros() const { return llvm::Constant::getNullValue(type_); }
    Value element_at(Value base, Value index) { return b_.CreateGEP(element_, base, index); }
    Value element_at(int64_t index) {
        return index == 0 ? access_.pointer : element_at(access_.pointer, b_.getInt64(index));
    }

    Value tagged(llvm::Instruction* instruction) const {
        instruction->setMetadata(llvm::LLVMContext::MD_tbaa, access_.tag);
        return instruction;
    }

    /// Stores the value if there is one, and else loads.
    Value transfer(llvm::Type* type, Value pointer, Value value) {
        return value ? tagged(b_.CreateAlignedStore(value, pointer, align_))
                     : tagged(b_.CreateAlignedLoad(type, pointer, align_, overreads_));
    }

    Value offsets() {
        if (access_.offsets) {
            return access_.offsets;
        }
        Value stride = b_.CreateVectorSplat(lanes_, b_.CreateTrunc(access_.stride, b_.getInt32Ty()));
        return b_.CreateMul(b_.CreateStepVector(stride->getType()), stride);
    }

    Value dense(bool reversed) {
        const auto in_memory_order = [&](Value value) {
            return value && reversed ? b_.CreateVectorReverse(value) : value;
        };
        Value pointer = element_at(reversed ? 1 - lanes_ : 0);
        Value value = in_memory_order(stored_);
        Value mask = in_memory_order(access_.mask);
        if (value) {
            return mask ? tagged(b_.CreateMaskedStore(value, pointer, align_, mask)) : transfer(type_, pointer, value);
        }
        return in_memory_order(mask ? tagged(b_.CreateMaskedLoad(type_, pointer, align_, mask, zeros()))
                                    : transfer(type_, pointer, nullptr));
    }

    /// The last vector is moved back to end on the last lane, since what lies beyond may be outside the buffer.
    Value load_and_shuffle(int64_t stride) {
        const int64_t span = (lanes_ - 1) * std::abs(stride) + 1;
        const int64_t lowest = std::min<int64_t>((lanes_ - 1) * stride, 0);
        const auto start_of = [&](int64_t piece) { return std::min(piece * lanes_, span - lanes_); };
        std::vector<Value> pieces;
        for (int64_t piece = 0; piece * lanes_ < span; ++piece) {
            pieces.push_back(transfer(type_, element_at(lowest + start_of(piece)), nullptr));
        }
        if (stride == 1) {
            return pieces[0];
        }
        if ((stride == 2 || stride == 4 || stride == 8) && access_.type.bytes() <= 2 &&
            stride * access_.type.bytes() <= 8 && lanes_ % stride == 0) {
            return narrow(std::move(pieces));
        }
        std::vector<int> picks;
        for (int lane = 0; lane < lanes_; ++lane) {
            const int64_t position = lane * stride - lowest;
            const int64_t piece = position / lanes_;
            picks.push_back(static_cast<int>(piece * lanes_ + position - start_of(piece)));
        }
        return b_.CreateShuffleVector(llvm::concatenateVectors(b_, pieces), picks);
    }

    /// Takes each lane with the gap after it as one wider integer. Narrow lanes are nearly always widened next, and
    /// then this is a mask where a shuffle would take several steps.
    Value narrow(std::vector<Value> pieces) {
        const auto stride = static_cast<unsigned>(pieces.size());
        const unsigned bits = element_->getIntegerBitWidth();
        llvm::Type* wider = llvm::FixedVectorType::get(b_.getIntNTy(stride * bits), lanes_ / stride);
        for (Value& piece : pieces) {
            piece = b_.CreateBitCast(piece, wider);
        }
        pieces.back() = b_.CreateLShr(pieces.back(), (stride - 1) * bits);
        return b_.CreateTrunc(llvm::concatenateVectors(b_, pieces), type_);
    }

    /// At the edge of an image: the lanes that are not clamped are one masked load, and the others repeat its ends.
    Value load_clamped(int stride) {
        Value first = b_.CreateExtractElement(access_.offsets, uint64_t{0});
        Value last = b_.CreateExtractElement(access_.offsets, lanes_ - 1);
        const auto positions = [&](int count, int step) {
            Value steps = b_.CreateStepVector(llvm::FixedVectorType::get(b_.getInt32Ty(), count));
            steps = b_.CreateMul(steps, llvm::ConstantInt::get(steps->getType(), step));
            return b_.CreateAdd(b_.CreateVectorSplat(count, access_.start), steps);
        };
        const int count = lanes_ * stride;
        Value inside = b_.CreateICmpULE(b_.CreateSub(positions(count, 1), b_.CreateVectorSplat(count, first)),
                                        b_.CreateVectorSplat(count, b_.CreateSub(last, first)));
        llvm::Type* all = llvm::FixedVectorType::get(element_, count);
        Value result = tagged(b_.CreateMaskedLoad(all, element_at(access_.pointer, access_.start), align_, inside,
                                                  llvm::Constant::getNullValue(all)));
        result = b_.CreateShuffleVector(result, llvm::createStrideMask(0, stride, lanes_));
        for (const auto& [beyond, end] : {std::pair{llvm::CmpInst::ICMP_SLT, first}, {llvm::CmpInst::ICMP_SGT, last}}) {
            Value edge = b_.CreateVectorSplat(lanes_, transfer(element_, element_at(access_.pointer, end), nullptr));
            result = b_.CreateSelect(
                b_.CreateICmp(beyond, positions(lanes_, stride), b_.CreateVectorSplat(lanes_, end)), edge, result);
        }
        return result;
    }

    /// Lanes that are off may hold anything, and reading them cannot fault if they share a page with one that is on.
    Value load_whole_if_safe(int64_t stride) {
        const auto address = [&](int64_t index) { return b_.CreatePtrToInt(element_at(index), b_.getInt64Ty()); };
        Value differing_bits = b_.CreateXor(address(0), address((lanes_ - 1) * stride));
        Value is_safe = b_.CreateICmpULT(differing_bits, b_.getInt64(smallest_page));
        llvm::BasicBlock* whole = new_block("whole");
        llvm::BasicBlock* singly = new_block("singly");
        b_.CreateCondBr(b_.CreateAnd(is_safe, b_.CreateOrReduce(access_.mask)), whole, singly);
        b_.SetInsertPoint(singly);
        Value lanes_that_are_on = loop_over_lanes();
        singly = b_.GetInsertBlock();
        llvm::BasicBlock* loaded = new_block("loaded");
        b_.CreateBr(loaded);
        b_.SetInsertPoint(whole);
        overreads_ = true;
        Value all_lanes = load_and_shuffle(stride);
        go_to(loaded);
        llvm::PHINode* result = b_.CreatePHI(type_, 2);
        result->addIncoming(all_lanes, whole);
        result->addIncoming(lanes_that_are_on, singly);
        return result;
    }

    /// If LLVM 19 can see the range of a pair's halves, it leaves the upper one in the address that the lower gives.
    Value opaque(Value pair) {
        auto* type = llvm::FunctionType::get(pair->getType(), {pair->getType()}, false);
        llvm::CallInst* call = b_.CreateCall(llvm::InlineAsm::get(type, "", "=r,0", false), {pair});
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
        return call;
    }

    /// Taking one out of a vector costs more than splitting a pair does.
    Value offset_of(int lane) {
        if (!access_.offsets) {
            return b_.CreateMul(access_.stride, b_.getInt64(lane));
        }
        if (lanes_ % 2 != 0 || target_.arch != "x86" || target_.bits != 64) {
            return b_.CreateExtractElement(access_.offsets, lane);
        }
        if (lane % 2 == 0) {
            Value pairs = b_.CreateBitCast(access_.offsets, llvm::FixedVectorType::get(b_.getInt64Ty(), lanes_ / 2));
            pair_ = opaque(b_.CreateExtractElement(pairs, lane / 2));
            return b_.CreateTrunc(pair_, b_.getInt32Ty());
        }
        return b_.CreateAShr(pair_, 32);
    }

    Value lane_by_lane() {
        Value result = llvm::PoisonValue::get(type_);
        for (int lane = 0; lane < lanes_; ++lane) {
            Value offset = offset_of(lane);
            Value pointer = element_at(access_.pointer, offset);
            Value moved = transfer(element_, pointer, stored_ ? b_.CreateExtractElement(stored_, lane) : nullptr);
            result = stored_ ? result : b_.CreateInsertElement(result, moved, lane);
        }
        return result;
    }

    Value spill(Value vector) {
        Value slot = emit_stack_slot(b_, vector->getType());
        b_.CreateAlignedStore(vector, slot, llvm::Align(16));
        return slot;
    }

    /// Goes through the stack, in code whose size does not grow with the lanes. LLVM would write a branch for each.
    Value loop_over_lanes() {
        Value values = spill(stored_ ? stored_ : zeros());
        Value offsets = access_.offsets ? spill(access_.offsets) : nullptr;
        Value mask = access_.mask ? spill(b_.CreateSExt(access_.mask, type_->getWithNewType(b_.getInt8Ty()))) : nullptr;

        llvm::BasicBlock* before = b_.GetInsertBlock();
        llvm::BasicBlock* loop = go_to(new_block("lane"));
        llvm::PHINode* lane = b_.CreatePHI(b_.getInt64Ty(), 2, "lane");
        lane->addIncoming(b_.getInt64(0), before);
        const auto in_lane = [&](llvm::Type* type, Value array) {
            return b_.CreateLoad(type, b_.CreateGEP(type, array, lane));
        };
        const auto move_lane = [&] {
            Value offset = offsets ? in_lane(b_.getInt32Ty(), offsets) : b_.CreateMul(lane, access_.stride);
            Value pointer = element_at(access_.pointer, offset);
            Value moved = transfer(element_, pointer, stored_ ? in_lane(element_, values) : nullptr);
            if (!stored_) {
                b_.CreateStore(moved, element_at(values, lane));
            }
        };
        if (mask) {
            llvm::BasicBlock* on = new_block("lane.on");
            llvm::BasicBlock* latch = new_block("lane.next");
            b_.CreateCondBr(b_.CreateIsNotNull(in_lane(b_.getInt8Ty(), mask)), on, latch);
            b_.SetInsertPoint(on);
            move_lane();
            go_to(latch);
        } else {
            move_lane();
        }
        Value next = b_.CreateNSWAdd(lane, b_.getInt64(1));
        lane->addIncoming(next, b_.GetInsertBlock());
        llvm::BasicBlock* done = new_block("lanes.done");
        b_.CreateCondBr(b_.CreateICmpNE(next, b_.getInt64(lanes_)), loop, done);
        b_.SetInsertPoint(done);
        return stored_ ? nullptr : b_.CreateAlignedLoad(type_, values, llvm::Align(16));
    }

    llvm::BasicBlock* new_block(const char* name) { return append_block(b_, name); }

    llvm::BasicBlock* go_to(llvm::BasicBlock* block) {
        b_.CreateBr(block);
        b_.SetInsertPoint(block);
        return block;
    }

    llvm::IRBuilder<>& b_;
    const Target& target_;
    const MemoryAccess& access_;
    int lanes_;
    llvm::Align align_;
    /// As they are in memory, where a bool is a byte.
    llvm::Type* type_ = nullptr;
    llvm::Type* element_ = nullptr;
    Value stored_ = nullptr;
    /// The offsets of the latest even lane and the next, as an int64.
    Value pair_ = nullptr;
    /// Whether loads may reach past their buffer, which LLVM only leaves alone if they are volatile.
    bool overreads_ = false;
};

llvm::AtomicRMWInst::BinOp update_kind(Op op, Type type) {
    using Kind = llvm::AtomicRMWInst;
    switch (op) {
    case Op::Add:
        return type.is_float() ? Kind::FAdd : Kind::Add;
    case Op::Sub:
        return type.is_float() ? Kind::FSub : Kind::Sub;
    case Op::Min:
        return type.is_int() ? Kind::Min : Kind::UMin;
    case Op::Max:
        return type.is_int() ? Kind::Max : Kind::UMax;
    case Op::BitAnd:
        return Kind::And;
    case Op::BitOr:
        return Kind::Or;
    default:
        return Kind::Xor;
    }
}

constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;

} // namespace

llvm::Value* emit_access(llvm::IRBuilder<>& builder, const Target& target, const MemoryAccess& access) {
    return AccessEmitter(builder, target, access).emit();
}

void emit_update(llvm::IRBuilder<>& builder, Op op, Type type, llvm::Value* pointer, llvm::Value* value) {
    builder.CreateAtomicRMW(update_kind(op, type), pointer, value, llvm::Align(type.bytes()), relaxed);
}

AtomicAttempt emit_attempt(llvm::IRBuilder<>& builder, Type type, llvm::Value* pointer) {
    llvm::Type* bits = builder.getIntNTy(8 * type.bytes());
    llvm::LoadInst* first = builder.CreateAlignedLoad(bits, pointer, llvm::Align(type.bytes()));
    first->setAtomic(relaxed);
    llvm::BasicBlock* head = append_block(builder, "attempt");
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    llvm::PHINode* seen = builder.CreatePHI(bits, 2, "seen");
    seen->addIncoming(first, first->getParent());
    return {seen, type.is_bool() ? builder.CreateIsNotNull(seen)
                                 : builder.CreateBitCast(seen, llvm_type(builder.getContext(), type))};
}

void emit_commit(llvm::IRBuilder<>& builder, const AtomicAttempt& attempt, llvm::Value* pointer, llvm::Value* value) {
    llvm::Value* bits = builder.CreateZExtOrBitCast(value, attempt.seen->getType());
    llvm::Value* outcome = builder.CreateAtomicCmpXchg(pointer, attempt.seen, bits, {}, relaxed, relaxed);
    attempt.seen->addIncoming(builder.CreateExtractValue(outcome, 0), builder.GetInsertBlock());
    llvm::BasicBlock* done = append_block(builder, "committed");
    builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt.seen->getParent());
    builder.SetInsertPoint(done);
}

} // namespace lw
