#include "engine/backend/llvm/library/entry_points.h"

#include "engine/backend/llvm/emitter.h"

namespace lw {

namespace {

constexpr int metadata_version = 1;

/// Writes Halide's `halide_filter_metadata_t`.
class MetadataWriter {
public:
    explicit MetadataWriter(Globals& globals) : globals_(globals) {}

    llvm::Constant* metadata(const LibraryFacts& facts) {
        std::vector<llvm::Constant*> arguments;
        arguments.reserve(facts.arguments.size());
        for (const ArgumentFacts& each : facts.arguments) {
            arguments.push_back(argument(each));
        }
        return globals_.record({globals_.integer(32, metadata_version), globals_.integer(32, std::ssize(arguments)),
                                globals_.array(arguments), globals_.text(facts.target), globals_.text(facts.name)});
    }

private:
    llvm::Constant* argument(const ArgumentFacts& facts) {
        llvm::Constant* type = globals_.record(
            {globals_.integer(8, facts.type_code), globals_.integer(8, facts.type_bits), globals_.integer(16, 1)});
        std::vector<llvm::Constant*> fields{globals_.text(facts.name), globals_.integer(32, facts.kind),
                                            globals_.integer(32, facts.dimensions), type};
        for (const std::optional<Scalar>& value : facts.values) {
            fields.push_back(scalar(value));
        }
        fields.push_back(estimates(facts.estimates));
        return globals_.record(fields);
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

    llvm::Constant* estimates(std::span<const std::optional<int64_t>> all) {
        std::vector<llvm::Constant*> numbers;
        numbers.reserve(all.size());
        for (const std::optional<int64_t>& estimate : all) {
            numbers.push_back(estimate ? globals_.place(globals_.integer(64, *estimate)) : globals_.null());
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
    needs.reserve(request.facts.arguments.size());
    for (const ArgumentFacts& argument : request.facts.arguments) {
        needs.push_back(globals.integer(32, argument.need));
    }
    globals.define("lw_object_pipeline",
                   globals.record({globals.place(MetadataWriter(globals).metadata(request.facts)), compute, query,
                                   globals.array(needs), globals.null(), globals.integer(32, request.facts.flags)}));
    publish(*add_typed_entry(request, module, module.getFunction("lw_object_argv")), request.symbol);
    for (const std::string suffix : {"_argv", "_metadata", "_set_profiler", "_set_option", "_release"}) {
        publish(*module.getFunction("lw_object" + suffix), request.symbol + suffix);
    }
}

} // namespace lw
