#include "engine/backend/llvm/emitter.h"
#include "engine/base/diagnostics.h"
#include "engine/lower/machine/idioms/strided_loads.h"
#include "engine/runtime/abi.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace lw {

namespace {

using machine::Code;
using machine::Instruction;

class UnitEmitter {
public:
    UnitEmitter(llvm::Module& module, const machine::Unit& unit, const Target& target)
        : module_(module), context_(module.getContext()), unit_(unit), target_(target), builder_(context_) {}

    llvm::Function* emit(std::span<const std::string> names) {
        begin_function();
        for (const Instruction& instruction : unit_.instructions) {
            const size_t position = values_.size();
            name_ = names.empty() ? "" : names[position];
            builder_.SetCurrentDebugLocation(
                llvm::DILocation::get(context_, position + 1, 0, function_->getSubprogram()));
            if (instruction.calls_out() && !is_inline_math(instruction)) {
                announce_position();
            }
            llvm::Value* value = emit(instruction);
            if (llvm::isa_and_present<llvm::Instruction>(value) && !value->hasName()) {
                value->setName(name_);
            }
            values_.push_back(value);
        }
        builder_.CreateRet(builder_.getInt32(0));
        if (failed_) {
            builder_.SetInsertPoint(place(failed_));
            builder_.CreateRet(builder_.getInt32(1));
        }
        return function_;
    }

private:
    /// A loop or branch that has begun. `next` is the block that its Else or its end leads to.
    struct Open {
        llvm::BasicBlock* next = nullptr;
        llvm::PHINode* counter = nullptr;
        llvm::Value* end = nullptr;
    };

    static bool is_inline_math(const Instruction& instruction) {
        return instruction.code == Code::Compute && instruction.op <= Op::Pow && instruction.type.bits == 32;
    }

    llvm::FunctionType* unit_type() {
        llvm::Type* pointer = builder_.getPtrTy();
        return llvm::FunctionType::get(builder_.getInt32Ty(), {pointer, pointer, pointer, builder_.getInt64Ty()},
                                       false);
    }

    void begin_function() {
        function_ = llvm::Function::Create(unit_type(), llvm::Function::ExternalLinkage, unit_symbol, module_);
        function_->setDoesNotThrow();
        function_->setDSOLocal(true);
        // Else copies of a few elements become calls of memcpy.
        function_->addFnAttr("no-builtins");
        frame_ = parameter(0, "frame");
        thread_ = parameter(1, "thread");
        self_ = parameter(2, "self");
        task_ = parameter(3, "task");
        function_->addParamAttr(0, llvm::Attribute::NoAlias);
        add_line_table();
        builder_.SetInsertPoint(place(block("entry")));
        if (!unit_.strict_float) {
            builder_.setFastMathFlags(fast_math_flags(target_));
        }
    }

    llvm::Value* parameter(unsigned position, const char* name) {
        function_->getArg(position)->setName(name);
        return function_->getArg(position);
    }

    void add_line_table() {
        module_.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
        llvm::DIBuilder debug(module_);
        llvm::DIFile* file = debug.createFile(unit_symbol, "");
        debug.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "", true, "", 0, "", llvm::DICompileUnit::LineTablesOnly,
                                0, true, false, llvm::DICompileUnit::DebugNameTableKind::None);
        function_->setSubprogram(debug.createFunction(file, unit_symbol, "", file, 1,
                                                      debug.createSubroutineType(debug.getOrCreateTypeArray({})), 1,
                                                      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
        debug.finalize();
    }

    llvm::BasicBlock* block(const llvm::Twine& name) { return llvm::BasicBlock::Create(context_, name); }

    llvm::BasicBlock* place(llvm::BasicBlock* block) {
        block->insertInto(function_);
        return block;
    }

    llvm::Value* operand(const Instruction& instruction, size_t position) const {
        return position < instruction.operands.size() ? values_[instruction.operands[position]] : nullptr;
    }

    Type type_of(const Instruction& instruction, size_t position) const {
        return unit_.instructions[instruction.operands[position]].type;
    }

    std::vector<llvm::Value*> operands(const Instruction& instruction) const {
        std::vector<llvm::Value*> all;
        all.reserve(instruction.operands.size());
        for (const machine::Value value : instruction.operands) {
            all.push_back(values_[value]);
        }
        return all;
    }

    llvm::Value* field(llvm::Value* pointer, size_t bytes) {
        return bytes == 0 ? pointer : builder_.CreateConstGEP1_64(builder_.getInt8Ty(), pointer, bytes);
    }

    llvm::Value* emit(const Instruction& instruction) {
        llvm::Type* type = instruction.is_pointer ? builder_.getPtrTy() : llvm_type(context_, instruction.type);
        switch (instruction.code) {
        case Code::Constant:
            return instruction.type.is_float()
                       ? llvm::ConstantFP::get(type, Scalar{instruction.type, instruction.payload}.to_double())
                       : llvm::ConstantInt::get(type, instruction.payload, instruction.type.is_int());
        case Code::Argument:
            return fetch(type, frame_, instruction.payload);
        case Code::Pinned:
            return operand(instruction, 0);
        case Code::Task:
            return task_;
        case Code::Compute:
        case Code::Fixed:
        case Code::Dot:
            return compute(instruction);
        case Code::Reduce:
            return emit_reduction(builder_, instruction.op, type_of(instruction, 0), operand(instruction, 0));
        case Code::Steps:
            return builder_.CreateMul(builder_.CreateStepVector(type),
                                      builder_.CreateVectorSplat(instruction.type.lanes, operand(instruction, 0)));
        case Code::Interleave:
            return emit_interleave(builder_, operands(instruction));
        case Code::Offset:
            return builder_.CreateGEP(builder_.getIntNTy(8 * instruction.payload), operand(instruction, 0),
                                      operand(instruction, 1));
        case Code::Load:
            return load(instruction);
        case Code::Store:
        case Code::Gather:
        case Code::Scatter:
            return emit_access(builder_, target_, access_of(instruction));
        case Code::Stack:
            return stack(instruction.payload);
        case Code::Allocate:
            return allocate(instruction);
        case Code::Attempt:
            attempt_ = emit_attempt(builder_, instruction.type, element(instruction));
            return attempt_.value;
        case Code::Recall:
            return builder_.CreateIsNotNull(report(offsetof(abi::Thread, recall), instruction));
        case Code::Callee:
            return callee(instruction);
        default:
            emit_effect(instruction);
            return instruction.code == Code::Loop ? builder_.CreateSExt(open_.back().counter, builder_.getInt64Ty())
                                                  : nullptr;
        }
    }

    void emit_effect(const Instruction& instruction) {
        llvm::Value* first = operand(instruction, 0);
        llvm::Value* second = operand(instruction, 1);
        switch (instruction.code) {
        case Code::Free:
            free(first, second);
            break;
        case Code::Prefetch:
            // To be read, and kept in all levels of the data cache.
            builder_.CreateIntrinsic(
                llvm::Intrinsic::prefetch, {builder_.getPtrTy()},
                {element(instruction), builder_.getInt32(0), builder_.getInt32(3), builder_.getInt32(1)});
            break;
        case Code::Mark:
            announce_position();
            break;
        case Code::Update:
            emit_update(builder_, instruction.op, instruction.type, element(instruction), second);
            break;
        case Code::Commit:
            emit_commit(builder_, attempt_, element(instruction), second);
            break;
        case Code::Pass:
            builder_.CreateAlignedStore(second, field(first, instruction.payload), llvm::Align(8));
            break;
        case Code::Call:
        case Code::Parallel:
            call(instruction);
            break;
        case Code::Check:
            check(instruction);
            break;
        case Code::If:
            begin_branch(first);
            break;
        case Code::Else:
            end_branch(block("join"));
            break;
        case Code::EndIf:
            end_branch(nullptr);
            break;
        case Code::Loop:
            begin_loop(first, second);
            break;
        case Code::EndLoop:
            end_loop();
            break;
        default:
            emit_service(instruction);
        }
    }

    void emit_service(const Instruction& instruction) {
        llvm::Type* nothing = builder_.getVoidTy();
        std::vector<llvm::Value*> arguments = operands(instruction);
        arguments.insert(arguments.begin(), thread_);
        switch (instruction.code) {
        case Code::Lock:
            service(offsetof(abi::Thread, lock), nothing,
                    {thread_, instruction.operands.empty() ? llvm::Constant::getNullValue(builder_.getPtrTy())
                                                           : element(instruction)});
            break;
        case Code::Unlock:
            service(offsetof(abi::Thread, unlock), nothing, arguments);
            break;
        case Code::Acquire:
            go_on_unless(service(offsetof(abi::Thread, acquire), builder_.getInt32Ty(), arguments));
            break;
        case Code::Release:
            service(offsetof(abi::Thread, release), nothing, arguments);
            break;
        case Code::Fork:
            go_on_unless(service(offsetof(abi::Thread, fork), builder_.getInt32Ty(), arguments));
            break;
        case Code::Remember:
            report(offsetof(abi::Thread, remember), instruction);
            break;
        case Code::Device:
            go_on_unless(report(offsetof(abi::Thread, device), instruction));
            break;
        case Code::Print:
            report(offsetof(abi::Thread, print), instruction);
            break;
        case Code::Clock:
            announce_position();
            service(offsetof(abi::Thread, clock), nothing, arguments);
            break;
        default:
            throw InternalError("a unit holds an instruction that only a launch may have");
        }
    }

    llvm::Value* compute(const Instruction& instruction) {
        llvm::SmallVector<Type, 3> types;
        for (const machine::Value value : instruction.operands) {
            types.push_back(unit_.instructions[value].type);
        }
        if (instruction.code != Code::Compute) {
            return emit_fixed_point(builder_, target_, instruction, types, operands(instruction));
        }
        if (instruction.op == Op::Cast && instruction.payload == 1) {
            llvm::Type* result = llvm_type(context_, instruction.type);
            llvm::Type* whole = result->getWithNewBitWidth(32);
            return builder_.CreateTrunc(builder_.CreateFPToSI(operand(instruction, 0), whole), result);
        }
        return emit_operation(builder_, instruction.op, instruction.type, types, operands(instruction));
    }

    /// From memory that does not change while the unit runs.
    llvm::Value* fetch(llvm::Type* type, llvm::Value* pointer, size_t offset) {
        llvm::LoadInst* load = builder_.CreateAlignedLoad(type, field(pointer, offset), llvm::Align(8));
        load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context_, {}));
        return load;
    }

    llvm::Value* load(const Instruction& instruction) {
        const auto window = windows_.find(static_cast<machine::Value>(values_.size()));
        if (window == windows_.end()) {
            return emit_access(builder_, target_, access_of(instruction));
        }
        const auto stride = static_cast<int>(instruction.payload);
        const auto [leader, phase] = window->second;
        llvm::Value*& whole = loaded_windows_[leader];
        if (!whole) {
            Instruction dense = instruction;
            dense.type = instruction.type.with_lanes(instruction.type.lanes * stride);
            dense.payload = 1;
            dense.displacement -= phase;
            whole = emit_access(builder_, target_, access_of(dense));
        }
        return emit_deinterleave(builder_, target_, whole, stride, phase);
    }

    llvm::Value* stack(int64_t bytes) {
        llvm::AllocaInst* slot = emit_stack_slot(builder_, llvm::ArrayType::get(builder_.getInt8Ty(), bytes));
        // Frames and scalars are not worth realigning the stack for, unless the target asks for an alignment.
        const bool is_wanted = bytes >= 512 || target_.host.options.contains("workspace-byte-alignment");
        slot->setAlignment(llvm::Align(is_wanted ? target_.number("workspace-byte-alignment") : 16));
        return slot;
    }

    /// The address of an access to memory.
    llvm::Value* element(const Instruction& instruction) {
        if (instruction.displacement == 0) {
            return operand(instruction, 0);
        }
        return builder_.CreateConstGEP1_64(builder_.getIntNTy(8 * instruction.type.bytes()), operand(instruction, 0),
                                           instruction.displacement);
    }

    MemoryAccess access_of(const Instruction& instruction) {
        MemoryAccess access{.type = instruction.type, .pointer = element(instruction), .tag = tag(instruction.memory)};
        size_t next = 1;
        if (instruction.code == Code::Load || instruction.code == Code::Store) {
            access.stride = builder_.getInt64(instruction.payload);
        } else if (const Instruction& offsets = unit_.instructions[instruction.operands[next++]];
                   offsets.code == Code::Steps) {
            access.stride = builder_.CreateSExt(operand(offsets, 0), builder_.getInt64Ty());
        } else {
            access.offsets = operand(instruction, 1);
            access.seldom = instruction.payload == 1;
            note_clamped_ramp(offsets, access);
        }
        access.stored = instruction.writes() ? operand(instruction, next++) : nullptr;
        access.mask = operand(instruction, next);
        return access;
    }

    void note_clamped_ramp(const Instruction& offsets, MemoryAccess& access) const {
        const auto input = [&](const Instruction& user, size_t position) -> const Instruction& {
            return unit_.instructions[user.operands[position]];
        };
        const auto is = [](const Instruction& each, Op op) { return each.code == Code::Compute && each.op == op; };
        if ((is(offsets, Op::Min) || is(offsets, Op::Max)) && is(input(offsets, 1), Op::Broadcast)) {
            note_clamped_ramp(input(offsets, 0), access);
        } else if (is(offsets, Op::Add) && is(input(offsets, 0), Op::Broadcast) &&
                   input(offsets, 1).code == Code::Steps && input(input(offsets, 1), 0).code == Code::Constant) {
            access.start = operand(input(offsets, 0), 0);
            access.stride = operand(input(offsets, 1), 0);
        }
    }

    llvm::MDNode* tag(int memory) {
        llvm::MDBuilder metadata(context_);
        while (std::ssize(tags_) <= memory) {
            llvm::MDNode* kind = metadata.createTBAAScalarTypeNode("buffer" + std::to_string(tags_.size()),
                                                                   metadata.createTBAARoot("memory"));
            tags_.push_back(metadata.createTBAAStructTagNode(kind, kind, 0));
        }
        return tags_[memory];
    }

    void announce_position() {
        builder_.CreateStore(builder_.getInt64(values_.size()), field(thread_, offsetof(abi::Thread, calling)), true);
    }

    llvm::Value* service(size_t offset, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
        std::vector<llvm::Type*> types;
        for (llvm::Value* argument : arguments) {
            types.push_back(argument->getType());
        }
        return builder_.CreateCall(llvm::FunctionType::get(result, types, false),
                                   fetch(builder_.getPtrTy(), thread_, offset), arguments);
    }

    /// Calls an `abi::Report` with the operands from `first` on.
    llvm::Value* report(size_t offset, const Instruction& instruction, size_t first = 0) {
        const size_t count = instruction.operands.size() - first;
        llvm::Value* words = emit_stack_slot(builder_, llvm::ArrayType::get(builder_.getInt64Ty(), count));
        for (size_t i = 0; i < count; ++i) {
            const Type type = type_of(instruction, first + i);
            llvm::Value* word = operand(instruction, first + i);
            if (word->getType()->isPointerTy()) {
                word = builder_.CreatePtrToInt(word, builder_.getInt64Ty());
            } else if (type.bits < 64) {
                word = type.is_float() ? builder_.CreateFPExt(word, builder_.getDoubleTy())
                                       : builder_.CreateIntCast(word, builder_.getInt64Ty(), type.is_int());
            }
            builder_.CreateStore(word, field(words, i * sizeof(int64_t)));
        }
        return service(offset, builder_.getInt32Ty(), {thread_, words, builder_.getInt64(count)});
    }

    llvm::BasicBlock* failed() {
        failed_ = failed_ ? failed_ : block("failed");
        return failed_;
    }

    void go_on_if(llvm::Value* condition, llvm::BasicBlock* otherwise) {
        llvm::BasicBlock* next = block("ok");
        builder_.CreateCondBr(condition, next, otherwise, llvm::MDBuilder(context_).createLikelyBranchWeights());
        builder_.SetInsertPoint(place(next));
    }

    void go_on_unless(llvm::Value* status) { go_on_if(builder_.CreateIsNull(status), failed()); }

    llvm::Value* allocate(const Instruction& instruction) {
        llvm::Value* count = operand(instruction, 0);
        llvm::Value* stack = operand(instruction, 1);
        llvm::BasicBlock* before = builder_.GetInsertBlock();
        if (stack) {
            const int64_t room = unit_.instructions[instruction.operands[1]].payload / instruction.payload;
            begin_branch(builder_.CreateICmpSGT(count, builder_.getInt64(room)));
        }
        llvm::Value* address = service(offsetof(abi::Thread, allocate), builder_.getPtrTy(),
                                       {thread_, count, builder_.getInt64(instruction.payload)});
        go_on_if(builder_.CreateIsNotNull(address), failed());
        if (!stack) {
            return address;
        }
        llvm::BasicBlock* from_heap = builder_.GetInsertBlock();
        end_branch(nullptr);
        llvm::PHINode* either = builder_.CreatePHI(builder_.getPtrTy(), 2);
        either->addIncoming(stack, before);
        either->addIncoming(address, from_heap);
        return either;
    }

    void free(llvm::Value* address, llvm::Value* stack) {
        if (stack) {
            begin_branch(builder_.CreateICmpNE(address, stack));
        }
        service(offsetof(abi::Thread, free), builder_.getVoidTy(), {thread_, address});
        if (stack) {
            end_branch(nullptr);
        }
    }

    llvm::Value* callee(const Instruction& instruction) {
        return field(fetch(builder_.getPtrTy(), self_, offsetof(abi::Callable, callees)),
                     instruction.payload * sizeof(abi::Callable));
    }

    void call(const Instruction& instruction) {
        llvm::Value* callee = this->callee(instruction);
        llvm::Value* frame = operand(instruction, 0);
        llvm::Value* status = nullptr;
        if (instruction.code == Code::Parallel) {
            status = service(offsetof(abi::Thread, parallel), builder_.getInt32Ty(),
                             {thread_, callee, frame, operand(instruction, 1), operand(instruction, 2)});
        } else {
            llvm::Value* running = field(thread_, offsetof(abi::Thread, running));
            llvm::Value* code = fetch(builder_.getPtrTy(), callee, offsetof(abi::Callable, code));
            builder_.CreateStore(callee, running, true);
            status = builder_.CreateCall(unit_type(), code,
                                         {frame, thread_, callee, llvm::PoisonValue::get(builder_.getInt64Ty())});
            builder_.CreateStore(self_, running, true);
        }
        status->setName(name_);
        go_on_unless(status);
    }

    void check(const Instruction& instruction) {
        llvm::BasicBlock* broken = place(block("report"));
        go_on_if(operand(instruction, 0), broken);
        const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
        builder_.SetInsertPoint(broken);
        announce_position();
        report(offsetof(abi::Thread, fail), instruction, 1);
        builder_.CreateBr(failed());
    }

    void begin_branch(llvm::Value* condition) {
        llvm::BasicBlock* then = block("then");
        open_.push_back({block("after")});
        builder_.CreateCondBr(condition, then, open_.back().next);
        builder_.SetInsertPoint(place(then));
    }

    /// With a `join`, the other side follows.
    void end_branch(llvm::BasicBlock* join) {
        builder_.CreateBr(join ? join : open_.back().next);
        builder_.SetInsertPoint(place(open_.back().next));
        if (join) {
            open_.back().next->setName("else");
            open_.back().next = join;
        } else {
            open_.pop_back();
        }
    }

    void begin_loop(llvm::Value* first, llvm::Value* end) {
        llvm::BasicBlock* before = builder_.GetInsertBlock();
        llvm::BasicBlock* body = block("for." + name_);
        // On a 32-bit machine a wider counter would take two registers.
        llvm::Type* type = module_.getDataLayout().getIntPtrType(context_);
        first = builder_.CreateTrunc(first, type);
        end = builder_.CreateTrunc(end, type);
        builder_.CreateBr(body);
        builder_.SetInsertPoint(place(body));
        llvm::PHINode* counter = builder_.CreatePHI(type, 2, name_);
        counter->addIncoming(first, before);
        open_.push_back({block("done." + name_), counter, end});
    }

    void end_loop() {
        const auto [done, counter, end] = open_.back();
        open_.pop_back();
        llvm::Value* next =
            builder_.CreateNSWAdd(counter, llvm::ConstantInt::get(counter->getType(), 1), counter->getName() + ".next");
        counter->addIncoming(next, builder_.GetInsertBlock());
        builder_.CreateCondBr(builder_.CreateICmpNE(next, end), counter->getParent(), done);
        builder_.SetInsertPoint(place(done));
    }

    llvm::Module& module_;
    llvm::LLVMContext& context_;
    const machine::Unit& unit_;
    const Target& target_;
    llvm::IRBuilder<> builder_;
    llvm::Function* function_ = nullptr;
    llvm::Value* frame_ = nullptr;
    llvm::Value* thread_ = nullptr;
    llvm::Value* self_ = nullptr;
    llvm::Value* task_ = nullptr;
    llvm::BasicBlock* failed_ = nullptr;
    /// Of the current instruction.
    std::string name_;
    std::vector<llvm::Value*> values_;
    std::unordered_map<machine::Value, machine::Window> windows_ = machine::shared_windows(unit_);
    /// By their leaders.
    std::unordered_map<machine::Value, llvm::Value*> loaded_windows_;
    std::vector<Open> open_;
    AtomicAttempt attempt_;
    std::vector<llvm::MDNode*> tags_;
};

} // namespace

llvm::Function* emit_unit(llvm::Module& module, const machine::Unit& unit, const Target& target,
                          std::span<const std::string> names) {
    return UnitEmitter(module, unit, target).emit(names);
}

llvm::Type* llvm_type(llvm::LLVMContext& context, Type type) {
    llvm::Type* element = llvm::Type::getIntNTy(context, type.bits);
    if (type.is_float()) {
        element = type.bits == 32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
    }
    return type.is_vector() ? llvm::FixedVectorType::get(element, type.lanes) : element;
}

llvm::AllocaInst* emit_stack_slot(llvm::IRBuilder<>& builder, llvm::Type* type) {
    llvm::BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    llvm::AllocaInst* slot = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
    slot->setAlignment(llvm::Align(16));
    return slot;
}

} // namespace lw
