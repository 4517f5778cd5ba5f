#include "engine/backend/llvm/library/program_writer.h"

#include "engine/backend/llvm/emitter.h"
#include "engine/backend/llvm/instance_titles.h"
#include "engine/base/cancel.h"
#include "engine/base/diagnostics.h"
#include "engine/lower/standalone/messages.h"

#include <llvm/ADT/StringExtras.h>

namespace lw {

namespace {

using machine::Code;

constexpr int slot_bytes = 8;

/// Debuggers take a name with only these characters without quotes.
std::string as_symbol(const std::string& title) {
    std::string symbol;
    for (const char c : title) {
        if (c != '(' && c != ')' && c != ']') {
            symbol += llvm::isAlnum(c) || c == '.' ? c : '_';
        }
    }
    return symbol;
}

/// Reads what a root's frame holds from the arguments of NAME_argv.
class ArgumentReader {
public:
    ArgumentReader(const LibraryRequest& request, llvm::IRBuilder<>& builder, llvm::Function& entry)
        : request_(request), ir_(*request.pipeline.ir), builder_(builder), module_(*entry.getParent()),
          run_(entry.getArg(0)), arguments_(entry.getArg(1)) {}

    llvm::Value* address(BufferId buffer) {
        if (buffer == request_.query.shapes) {
            return builder_.CreateCall(module_.getFunction("lw_object_answers"), {run_});
        }
        const auto found = std::ranges::find(request_.parameters, buffer, &Parameter::buffer);
        if (found == request_.parameters.end()) {
            throw InternalError(fmt::format("the buffer '{}' is no parameter", ir_.buffers[buffer].name));
        }
        return builder_.CreateCall(module_.getFunction("lw_object_host"), {argument(*found)});
    }

    llvm::Value* variable(VarId var) {
        for (const Parameter& parameter : request_.parameters) {
            if (parameter.kind == Parameter::Kind::Scalar && parameter.scalar.var == var) {
                return scalar(parameter);
            }
            if (const auto field = parameter.is_buffer() ? field_of(parameter.buffer, var) : std::nullopt) {
                return builder_.CreateCall(module_.getFunction("lw_object_shape"),
                                           {argument(parameter), builder_.getInt32(*field)});
            }
        }
        throw InternalError(fmt::format("the variable '{}' comes from no parameter", ir_[var].name));
    }

private:
    llvm::Value* argument(const Parameter& parameter) {
        llvm::Type* pointer = builder_.getPtrTy();
        return builder_.CreateLoad(
            pointer, builder_.CreateConstGEP1_64(pointer, arguments_, &parameter - request_.parameters.data()));
    }

    llvm::Value* scalar(const Parameter& parameter) {
        if (parameter.type.is_bool()) {
            return builder_.CreateIsNotNull(builder_.CreateLoad(builder_.getInt8Ty(), argument(parameter)));
        }
        return builder_.CreateLoad(llvm_type(builder_.getContext(), parameter.type), argument(parameter));
    }

    /// Counts a min, an extent and a stride for each dimension.
    std::optional<int> field_of(BufferId buffer, VarId var) const {
        int field = 0;
        for (const BufferInfo::Dimension& dimension : ir_.buffers[buffer].dimensions) {
            for (const Expr part : {dimension.min, dimension.extent, dimension.stride}) {
                if (is_bare(part, var)) {
                    return field;
                }
                ++field;
            }
        }
        return std::nullopt;
    }

    const LibraryRequest& request_;
    const Ir& ir_;
    llvm::IRBuilder<>& builder_;
    llvm::Module& module_;
    llvm::Value* run_;
    llvm::Value* arguments_;
};

} // namespace

ProgramWriter::ProgramWriter(const LibraryRequest& request, UnitModules& modules, Globals& globals, LineTables& lines)
    : request_(request), ir_(*request.pipeline.ir), modules_(modules), globals_(globals), lines_(lines),
      linker_(globals.module()) {}

llvm::Function* ProgramWriter::write(StmtId root, const std::string& root_title) {
    const bool strict_float = request_.pipeline.strict_float || request_.target.has("strict_float");
    const machine::Program program =
        machine::translate(ir_, root, {.strict_float = strict_float, .compiles_root = true});
    // Equal units are not shared here, as a profiler could then not tell their stages apart.
    std::vector<Written> written;
    for (const machine::Instance& instance : program.instances) {
        throw_if_stopped(request_.stop);
        const bool is_root = std::ssize(written) == program.entry->instance;
        written.push_back(
            write_instance(program, instance, written, is_root ? root_title : title_of(request_.pipeline, instance)));
    }
    return write_entry(*program.entry, written[program.entry->instance]);
}

ProgramWriter::Written ProgramWriter::write_instance(const machine::Program& program, const machine::Instance& instance,
                                                     std::span<const Written> earlier, const std::string& title) {
    const machine::Unit& unit = program.units[instance.unit];
    Written written{.function = add_function(unit, title)};
    lines_.relocate(*written.function, instance);
    std::vector<llvm::Constant*> sites;
    for (size_t i = 0; i < unit.instructions.size(); ++i) {
        if (llvm::Constant* site = site_of(unit.instructions[i], i, instance.sources[i].stmt)) {
            sites.push_back(site);
        }
        written.waits = written.waits || unit.instructions[i].code == Code::Acquire;
    }
    std::vector<llvm::Constant*> callees;
    for (const int callee : instance.callees) {
        callees.push_back(earlier[callee].callable);
        written.waits = written.waits || earlier[callee].waits;
    }
    llvm::Constant* facts = globals_.record(
        {globals_.array(sites), globals_.integer(32, std::ssize(sites)), globals_.integer(32, written.waits ? 1 : 0)});
    written.callable = in_slots({written.function, globals_.array(callees), globals_.place(facts)});
    return written;
}

llvm::Function* ProgramWriter::add_function(const machine::Unit& unit, const std::string& title) {
    std::string name = request_.symbol + "." + as_symbol(title);
    if (const int copy = ++copies_[name]; copy > 1) {
        name += fmt::format(".copy{}", copy);
    }
    std::unique_ptr<llvm::Module> module = modules_.make(globals_.context(), unit);
    module->getFunction(unit_symbol)->setName(name);
    module->getNamedMetadata("llvm.dbg.cu")->eraseFromParent();
    if (linker_.linkInModule(std::move(module))) {
        throw InternalError("cannot link the unit " + name);
    }
    llvm::Function* function = globals_.module().getFunction(name);
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    function->addRetAttr(llvm::Attribute::SExt);
    return function;
}

/// An `lw_site`, or null if the runtime needs to know nothing of the instruction.
llvm::Constant* ProgramWriter::site_of(const machine::Instruction& instruction, size_t position, StmtId stmt) {
    const auto site = [&](llvm::Constant* text, int64_t number = 0, int64_t buffers = 0) {
        return globals_.record({text, globals_.integer(32, static_cast<int64_t>(position)),
                                globals_.integer(32, number), globals_.integer(32, buffers)});
    };
    switch (instruction.code) {
    case Code::Allocate:
        return site(globals_.text(ir_.buffers[ir_[stmt].as<Allocate>()->buffer].name));
    case Code::Clock:
        return site(globals_.text(request_.pipeline.funcs[ir_[stmt].as<Produce>()->func].name));
    case Code::Check: {
        const Check& check = *ir_[stmt].as<Check>();
        return site(globals_.text(typed_message(check.message, check.values)), static_cast<int>(check.fault));
    }
    case Code::Print: {
        const Print& print = *ir_[stmt].as<Print>();
        return site(globals_.text(typed_message(print.message, print.values)));
    }
    case Code::Recall:
    case Code::Remember:
        return site(globals_.null(), stmt.index, std::ssize(ir_[stmt].as<Cached>()->buffers));
    case Code::Device:
        throw InternalError("object code has no device");
    default:
        return nullptr;
    }
}

llvm::Constant* ProgramWriter::in_slots(llvm::ArrayRef<llvm::Constant*> pointers) const {
    const size_t room = slot_bytes / globals_.module().getDataLayout().getPointerSize();
    std::vector<llvm::Constant*> slots(pointers.size() * room, globals_.null());
    for (size_t i = 0; i < pointers.size(); ++i) {
        slots[i * room] = pointers[i];
    }
    return globals_.record(slots);
}

llvm::Constant* ProgramWriter::constant_buffer(BufferId buffer) {
    llvm::Constant*& known = constants_[buffer];
    if (!known) {
        const BufferInfo& info = ir_.buffers[buffer];
        // As elements, so that they get the target's order of bytes.
        const llvm::StringRef bytes(reinterpret_cast<const char*>(info.contents.data()), info.contents.size());
        llvm::Type* element = llvm::Type::getIntNTy(globals_.context(), 8 * info.type.bytes());
        known = globals_.place(llvm::ConstantDataArray::getRaw(bytes, bytes.size() / info.type.bytes(), element),
                               request_.target.number("constants-byte-alignment"));
    }
    return known;
}

llvm::Function* ProgramWriter::write_entry(const machine::Entry& entry, const Written& root) {
    llvm::Module& module = globals_.module();
    llvm::IRBuilder<> builder(module.getContext());
    llvm::Function* function = begin_function(builder, module, {builder.getPtrTy(), builder.getPtrTy()});
    function->setName(root.function->getName() + ".entry");
    ArgumentReader reader(request_, builder, *function);
    llvm::Value* frame = emit_stack_slot(builder, llvm::ArrayType::get(builder.getInt8Ty(), entry.frame_bytes));
    for (const machine::Entry::Slot& slot : entry.slots) {
        llvm::Value* value = slot.var                                                ? reader.variable(slot.var)
                             : ir_.buffers[slot.buffer].kind == BufferKind::Constant ? constant_buffer(slot.buffer)
                                                                                     : reader.address(slot.buffer);
        builder.CreateStore(value, builder.CreateConstGEP1_64(builder.getInt8Ty(), frame, slot.offset));
    }
    builder.CreateRet(builder.CreateCall(module.getFunction("lw_object_enter"),
                                         {function->getArg(0), frame, globals_.place(root.callable)}));
    return function;
}

} // namespace lw
