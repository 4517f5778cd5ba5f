#include "engine/backend/llvm/library/entry_points.h"

#include "engine/backend/llvm/emitter.h"

namespace lw {

namespace {

constexpr int metadata_version = 1;

/// Writes Halide's `halide_filter_metadata_t`.
class MetadataWriter {
public:
    explicit MetadataWriter(Globals& globals) : globals_(globals) {}

    llvm::Constant* metadata(const LibraryRequest& request) {
        std::vector<llvm::Constant*> arguments;
        arguments.reserve(request.parameters.size());
        for (const Parameter& parameter : request.parameters) {
            arguments.push_back(argument(*request.pipeline.ir, parameter));
        }
        return globals_.record({globals_.integer(32, metadata_version), globals_.integer(32, std::ssize(arguments)),
                                globals_.array(arguments), globals_.text(request.target_name),
                                globals_.text(request.name)});
    }

private:
    llvm::Constant* argument(const Ir& ir, const Parameter& parameter) {
        const int kind = parameter.kind == Parameter::Kind::Output ? 2 : parameter.is_buffer() ? 1 : 0;
        const int64_t dimensions = parameter.is_buffer() ? std::ssize(ir.buffers[parameter.buffer].dimensions) : 0;
        const ScalarInput& input = parameter.scalar;
        return globals_.record({globals_.text(parameter.name), globals_.integer(32, kind),
                                globals_.integer(32, dimensions), type_of(parameter), scalar(input.initial),
                                scalar(input.min), scalar(input.max), scalar(input.estimate),
                                estimates(parameter.estimates)});
    }

    llvm::Constant* type_of(const Parameter& parameter) const {
        const bool is_handle = parameter.kind == Parameter::Kind::UserContext;
        const int code = is_handle ? 3 : parameter.type.is_float() ? 2 : parameter.type.is_int() ? 0 : 1;
        return globals_.record({globals_.integer(8, code), globals_.integer(8, is_handle ? 64 : parameter.type.bits),
                                globals_.integer(16, 1)});
    }

    /// A union of eight bytes.
    llvm::Constant* scalar(const std::optional<Scalar>& value) {
        if (!value) {
            return globals_.null();
        }
        const Type type = value->type;
        llvm::Constant* own = type.is_float()
                                  ? llvm::ConstantFP::get(llvm_type(globals_.context(), type), value->to_double())
                                  : globals_.integer(8 * type.bytes(), value->payload);
        llvm::Type* rest = llvm::ArrayType::get(llvm::Type::getInt8Ty(globals_.context()), 8 - type.bytes());
        return globals_.place(globals_.record({own, llvm::Constant::getNullValue(rest)}));
    }

    llvm::Constant* estimates(const Estimates& all) {
        if (std::ranges::none_of(all, &std::optional<Estimate>::has_value)) {
            return globals_.null();
        }
        std::vector<llvm::Constant*> numbers;
        for (const std::optional<Estimate>& estimate : all) {
            numbers.push_back(estimate ? globals_.place(globals_.integer(64, estimate->min)) : globals_.null());
            numbers.push_back(estimate ? globals_.place(globals_.integer(64, estimate->extent)) : globals_.null());
        }
        return globals_.array(numbers);
    }

    Globals& globals_;
};

/// The function with Halide's signature, which passes its parameters on as an array.
llvm::Function* add_typed_entry(const LibraryRequest& request, llvm::Module& module, llvm::Function* by_array) {
    llvm::IRBuilder<> builder(module.getContext());
    std::vector<llvm::Type*> types;
    types.reserve(request.parameters.size());
    for (const Parameter& parameter : request.parameters) {
        types.push_back(parameter.kind == Parameter::Kind::Scalar ? llvm_type(module.getContext(), parameter.type)
                                                                  : builder.getPtrTy());
    }
    llvm::Function* function = begin_function(builder, module, types);
    llvm::Value* array = emit_stack_slot(builder, llvm::ArrayType::get(builder.getPtrTy(), types.size()));
    for (unsigned i = 0; i < types.size(); ++i) {
        const Parameter& parameter = request.parameters[i];
        llvm::Value* argument = function->getArg(i);
        if (!parameter.is_buffer()) {
            llvm::Value* slot = emit_stack_slot(builder, builder.getInt64Ty());
            builder.CreateStore(types[i]->isIntegerTy(1) ? builder.CreateZExt(argument, builder.getInt8Ty()) : argument,
                                slot);
            argument = slot;
        }
        builder.CreateStore(argument, builder.CreateConstGEP1_64(builder.getPtrTy(), array, i));
    }
    builder.CreateRet(builder.CreateCall(by_array, {array}));
    return function;
}

/// Takes the name from whatever of the runtime's has it by chance.
void publish(llvm::Function& function, const std::string& name) {
    if (llvm::GlobalValue* other = function.getParent()->getNamedValue(name)) {
        other->setName(name + ".runtime");
    }
    function.setName(name);
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    function.setDSOLocal(false);
}

} // namespace

void add_entry_points(const LibraryRequest& request, Globals& globals, llvm::Function* compute, llvm::Function* query) {
    llvm::Module& module = globals.module();
    std::vector<llvm::Constant*> needs;
    for (const Parameter& parameter : request.parameters) {
        needs.push_back(globals.integer(32, parameter.need));
    }
    const int flags = (request.target.has("no_asserts") ? 1 : 0) | (request.target.has("no_bounds_query") ? 2 : 0);
    globals.define("lw_object_pipeline",
                   globals.record({globals.place(MetadataWriter(globals).metadata(request)), compute, query,
                                   globals.array(needs), globals.null(), globals.integer(32, flags)}));
    publish(*add_typed_entry(request, module, module.getFunction("lw_object_argv")), request.symbol);
    for (const std::string suffix : {"_argv", "_metadata", "_set_profiler", "_set_option", "_release"}) {
        publish(*module.getFunction("lw_object" + suffix), request.symbol + suffix);
    }
}

} // namespace lw
