// Running and compiling a Func or Pipeline in host code.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/buffer_api.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/programs/host_run.h"
#include "engine/front/library/programs/program_rows.h"

#include <algorithm>

namespace lw::front {
namespace {

using ArgumentNames = std::vector<std::string>;

/// Its parts are Buffers. With just one it has that one's index, and so converts to it.
const HostType* realization_type(TypeTable& types) {
    return types.intern({.kind = Kind::Buffer, .name = "Realization", .owners = {"Realization"}});
}

/// Its parts are its outputs, and its extra is its ArgumentNames.
const HostType* compiled_type(TypeTable& types, std::string_view name) {
    return types.intern({.kind = Kind::Pipeline, .name = std::string(name), .owners = {name}});
}

Values listed_values(const Value& value) {
    if (value.kind() == Kind::Braces) {
        return value->as<Values>();
    }
    Values all;
    for (size_t i = 0; i < value->parts.size(); i++) {
        all.push_back(value.part(i, value.span));
    }
    return all;
}

/// Of a Buffer, a Realization or a list of Buffers. None of anything else.
Values buffers_in(const Value& value) {
    if (value.kind() == Kind::Buffer && value->parts.empty()) {
        return {value};
    }
    const bool is_list = value.kind() == Kind::Buffer || value.kind() == Kind::Braces || value.kind() == Kind::Vector;
    const Values all = is_list ? listed_values(value) : Values();
    return std::ranges::all_of(all, [](const Value& one) { return one.kind() == Kind::Buffer; }) ? all : Values();
}

Value give_realization(const Call& c, const Values& buffers) {
    Value all = c.give_handle(realization_type(c.interpreter.types()), buffers.size() == 1 ? buffers[0]->index : -1);
    for (const Value& buffer : buffers) {
        all->parts.push_back(c.give_handle(plain_type(Kind::Buffer), buffer->index).object);
    }
    return all;
}

Value make_realization(Call& c) {
    const Values buffers = c.args.size() == 1 ? buffers_in(c.args[0]) : c.args;
    if (buffers.empty() || std::ranges::any_of(buffers, [](const Value& one) { return one.kind() != Kind::Buffer; })) {
        throw Rejection(c.span, "a Realization is made of one or more Buffers");
    }
    return give_realization(c, buffers);
}

Value realized_buffer(Call& c) {
    const Values buffers = buffers_in(c.self);
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(buffers)) {
        throw Rejection(c.args[0].span, "this Realization holds {} Buffers, so it has no Buffer {}", buffers.size(),
                        c.integer(0));
    }
    return c.give_handle(plain_type(Kind::Buffer), buffers[c.integer(0)]->index);
}

/// The Buffers that are to take the values of the outputs, each of which must suit its own.
std::vector<HostBuffer*> checked_results(const Call& c, const std::vector<FuncId>& outputs, const Values& buffers) {
    std::vector<HostBuffer*> results;
    for (const FuncId output : outputs) {
        const Func& func = c.builder.pipeline.funcs[output];
        for (const Type type : func.types) {
            if (results.size() == buffers.size()) {
                throw Rejection(c.span, "there are too few Buffers here: one is needed for each value of '{}'",
                                func.name);
            }
            const Value& given = buffers[results.size()];
            const HostBuffer& buffer = *results.emplace_back(&c.builder.interface().host_buffer(given));
            if (buffer.type() != type || buffer.dimensions.size() != func.args.size()) {
                throw Rejection(given.span, "'{}' has {} dimensions of {}, but '{}' has {} of {}", func.name,
                                func.args.size(), to_string(type), buffer.name, buffer.dimensions.size(),
                                to_string(buffer.type()));
            }
        }
    }
    if (results.size() < buffers.size()) {
        throw Rejection(c.span, "there are {} Buffers here for {} values", buffers.size(), results.size());
    }
    return results;
}

std::vector<Estimate> size_of_result(const Call& c, const Func& func, const std::vector<HostBuffer::Dimension>& shape) {
    std::vector<Estimate> size;
    for (const HostBuffer::Dimension& dimension : shape) {
        if (dimension.extent < 1) {
            throw Rejection(c.args[0].span, "'{}' cannot be realized with an extent of {}", func.name,
                            dimension.extent);
        }
        size.push_back({dimension.min, dimension.extent});
    }
    return size;
}

void warn_of_former_contents(const Call& c, const Func& func) {
    const std::vector<Expr>& values = c.builder.pipeline.stages[func.stages.front()].values;
    if (std::ranges::any_of(nodes_under(values), [](Expr e) { return e->op == Op::Undef; })) {
        c.builder.warn(c.name_span, fmt::format("when this is the chosen pipeline, '{}' starts as zeros, and not as "
                                                "what its Buffer holds",
                                                func.name));
    }
}

void realize_into(const Call& c, const std::vector<FuncId>& outputs, const Values& buffers) {
    const std::vector<HostBuffer*> results = checked_results(c, outputs, buffers);
    std::vector<std::vector<Estimate>> sizes;
    for (size_t first = 0; const FuncId output : outputs) {
        const Func& func = c.builder.pipeline.funcs[output];
        sizes.push_back(size_of_result(c, func, results[first]->dimensions));
        warn_of_former_contents(c, func);
        first += func.types.size();
    }
    c.builder.program.reach(c, outputs, std::move(sizes));
    run_when_read(c, outputs, results);
}

std::vector<HostBuffer::Dimension> shape_given(const Call& c) {
    const bool has_list = c.has(0) && (c.args[0].kind() == Kind::Braces || c.args[0].kind() == Kind::Vector);
    if (c.has(0) && !has_list) {
        throw Rejection(c.args[0].span, "'realize' needs a list of extents, such as {{640, 480}}, or a Buffer");
    }
    const std::vector<int64_t> extents = integers_given(c, 0, has_list ? 1 : 0);
    std::vector<HostBuffer::Dimension> shape;
    std::ranges::transform(extents, std::back_inserter(shape), [](int64_t n) { return HostBuffer::Dimension{0, n}; });
    return shape;
}

/// New Buffers, which are filled when they are read.
Values lazy_results(Call c, const std::vector<FuncId>& outputs, const std::vector<HostBuffer::Dimension>& shape) {
    c.type = plain_type(Kind::Buffer);
    Values buffers;
    for (const FuncId output : outputs) {
        for (const Type type : c.builder.pipeline.funcs[output].types) {
            buffers.push_back(give_unfilled_buffer(c, type, shape));
        }
    }
    run_when_read(c, outputs, checked_results(c, outputs, buffers));
    return buffers;
}

Value realize(Call& c) {
    const std::vector<FuncId> outputs = defined_outputs(c);
    if (const Values buffers = c.has(0) ? buffers_in(c.args[0]) : Values(); !buffers.empty()) {
        realize_into(c, outputs, buffers);
        return c.give_nothing();
    }
    const std::vector<HostBuffer::Dimension> shape = shape_given(c);
    std::vector<std::vector<Estimate>> sizes;
    for (const FuncId output : outputs) {
        const Func& func = c.builder.pipeline.funcs[output];
        sizes.push_back(size_of_result(c, func, shape));
        if (shape.size() != func.args.size()) {
            throw Rejection(c.span, "'{}' has {} dimensions, but 'realize' is given {} extents", func.name,
                            func.args.size(), shape.size());
        }
    }
    c.builder.program.reach(c, outputs, std::move(sizes));
    return give_realization(c, lazy_results(c, outputs, shape));
}

std::vector<Scalar> evaluated(const Call& c, const Tuple& values) {
    if (const auto constant = values.size() == 1 ? Evaluator(c.builder.ir()).value(values[0]) : std::nullopt) {
        return {*constant};
    }
    const OriginId origin = c.builder.origin(c.span);
    const FuncId func = c.builder.algorithm.add_func(std::string(c.entry.name), origin);
    c.builder.algorithm.define(origin, func, {}, values);
    std::vector<Scalar> results;
    for (const Value& buffer : lazy_results(c, {func}, {})) {
        results.push_back(c.builder.interface().host_buffer(buffer).elements->get(0));
    }
    return results;
}

void require_evaluated_type(const Call& c, Type wanted, Expr e) {
    if (e->type != wanted) {
        throw Rejection(c.span, "'{}' is asked for {}, but this Expr is {}", c.entry.name, to_string(wanted),
                        to_string(e->type));
    }
}

Value evaluate_expr(Call& c) {
    require_evaluated_type(c, c.template_type(), c.expr(0));
    return c.give(evaluated(c, {c.expr(0)})[0]);
}

Value evaluate_tuple(Call& c) {
    const Tuple values = values_of(c.interpreter, c.args[0]);
    const auto is_place = [](const Value& arg) {
        return arg.kind() == Kind::Pointer && arg->type->element()->is(Kind::Number);
    };
    if (values.size() + 1 != c.args.size() || !std::all_of(c.args.begin() + 1, c.args.end(), is_place)) {
        throw Rejection(c.span, "'{}' needs a pointer to a number for each of these {} values", c.entry.name,
                        values.size());
    }
    const std::vector<Scalar> results = evaluated(c, values);
    for (size_t i = 0; i < results.size(); i++) {
        const Value place = c.interpreter.dereference(c.args[i + 1], 0, c.span);
        require_evaluated_type(c, place->number.type, values[i]);
        c.interpreter.assign(place, c.give(results[i]), c.span);
    }
    return c.give_nothing();
}

Value compile_now(Call& c) {
    defined_outputs(c);
    return c.give_nothing();
}

ArgumentNames names_of_arguments(const Call& c, const Value& list) {
    ArgumentNames names;
    for (Value argument : listed_values(list)) {
        // An Argument has its name as its first field, also where it is written in braces.
        if (argument.kind() == Kind::Braces && !argument->as<Values>().empty()) {
            argument = listed_values(argument).front();
        }
        if (argument.kind() == Kind::Text || argument.kind() == Kind::String) {
            names.push_back(argument->text);
            continue;
        }
        names.push_back(argument.kind() == Kind::Class && !argument->parts.empty()
                            ? argument->parts[0]->text
                            : c.interpreter.call_method(argument, {"name", argument.span}, {}, argument.span)->text);
    }
    return names;
}

/// `list` is the place of the arguments in the call. The function's name, if it has one, follows them.
void reach_compiled(const Call& c, const std::vector<FuncId>& outputs, size_t list) {
    const auto is_at = [&](size_t place, Kind kind) { return place < c.args.size() && c.args[place].kind() == kind; };
    if (is_at(list, Kind::Braces) || is_at(list, Kind::Vector)) {
        const bool has_name = is_at(list + 1, Kind::Text) || is_at(list + 1, Kind::String);
        c.builder.program.signature = {has_name ? c.args[list + 1]->text : "", names_of_arguments(c, c.args[list]),
                                       c.args[list].span};
    }
    c.builder.program.reach(c, outputs);
}

Value compile_to_files(Call& c) {
    reach_compiled(c, defined_outputs(c), 1);
    note_unwritten_file(c);
    return c.give_nothing();
}

Value give_compiled(const Call& c, std::string_view type) {
    const std::vector<FuncId> outputs = defined_outputs(c);
    reach_compiled(c, outputs, 0);
    Value compiled = c.interpreter.make(compiled_type(c.interpreter.types(), type), c.span);
    for (const FuncId func : outputs) {
        compiled->parts.push_back(c.give_handle(plain_type(Kind::Func), func.index).object);
    }
    compiled->extra = names_of_arguments(c, c.args[0]);
    return compiled;
}

/// Gives the input of that name a value, as its `set` would.
void pass_argument(const Call& c, const Needs& needs, const std::string& name, const Value& value) {
    Pipeline& pipeline = c.builder.pipeline;
    for (ScalarInput& scalar : pipeline.scalar_inputs) {
        if (const Variable& var = c.builder.ir()[scalar.var]; var.name == name && needs.scalars.contains(scalar.var)) {
            scalar.initial = c.interpreter.convert(value, number_type(var.type))->number;
        }
    }
    for (int32_t index = 0; index < std::ssize(pipeline.buffer_inputs); index++) {
        const BufferId buffer = pipeline.buffer_inputs[index].buffer;
        if (needs.buffers.contains(buffer) && c.builder.ir().buffers[buffer].name == name) {
            c.interpreter.call_method(c.give_handle(plain_type(Kind::ImageParam), index), {"set", c.name_span}, {value},
                                      c.span);
        }
    }
}

Value call_compiled(Call& c) {
    if (!c.self->extra.has_value()) {
        throw Rejection(c.self.span, "this Callable is undefined: it does not come from 'compile_to_callable'");
    }
    const auto& names = c.self->as<ArgumentNames>();
    if (c.args.size() <= names.size()) {
        throw Rejection(c.span, "this Callable takes {} inputs, and then a Buffer for each output", names.size());
    }
    const std::vector<FuncId> outputs = defined_outputs(c);
    Pipeline& pipeline = c.builder.pipeline;
    const Temporarily scalars(pipeline.scalar_inputs, pipeline.scalar_inputs);
    const Temporarily buffers(pipeline.buffer_inputs, pipeline.buffer_inputs);
    const Needs needs = needs_of(pipeline, outputs);
    Values results;
    for (size_t i = 0; i < c.args.size(); i++) {
        if (i < names.size()) {
            pass_argument(c, needs, names[i], c.args[i]);
        } else {
            results.push_back(c.interpreter.convert(c.args[i], plain_type(Kind::Buffer)));
        }
    }
    run_when_read(c, outputs, checked_results(c, outputs, results));
    return c.give_int(0);
}

/// Buffers before scalars, and each kind in the order of their names.
Value infer_arguments(Call& c) {
    const Needs needs = needs_of(c.builder.pipeline, defined_outputs(c));
    const Pipeline& pipeline = c.builder.pipeline;
    std::multimap<std::pair<bool, std::string>, Value> inputs;
    for (int32_t index = 0; index < std::ssize(pipeline.buffer_inputs); index++) {
        if (const BufferId buffer = pipeline.buffer_inputs[index].buffer; needs.buffers.contains(buffer)) {
            inputs.emplace(std::pair(false, c.builder.ir().buffers[buffer].name),
                           c.give_handle(plain_type(Kind::ImageParam), index));
        }
    }
    const HostType* param = param_of(c.interpreter.types(), plain_type(Kind::Void));
    for (int32_t index = 0; index < std::ssize(pipeline.scalar_inputs); index++) {
        if (const VarId scalar = pipeline.scalar_inputs[index].var; needs.scalars.contains(scalar)) {
            inputs.emplace(std::pair(true, c.builder.ir()[scalar].name), c.give_handle(param, index));
        }
    }
    Values in_order;
    std::ranges::transform(inputs, std::back_inserter(in_order), [](const auto& input) { return input.second; });
    return c.interpreter.call_standard("__arguments", std::move(in_order), c.span);
}

Value write_nothing(Call& c) {
    note_unwritten_file(c);
    return c.give_nothing();
}

Value make_undefined(Call& c) {
    return c.interpreter.make(c.type, c.span);
}

const HostType* type_of_compiled(const TypeRequest& r) {
    return compiled_type(r.types, r.entry.name);
}

constexpr std::string_view to_file_help = "Makes it a pipeline of the document. No file is written.";
constexpr std::string_view evaluate_help = "The value of an Expr that has no Var, as a C++ number.";
constexpr std::string_view evaluate_tuple_help = "Stores each value of a Tuple that has no Var through a pointer.";

constexpr ApiEntry run_rows[] = {
    {"Func", "realize", "(any extents_or_buffers = none, Target target = current)",
     "Makes it a pipeline of the document, at a size such as {640, 480} or that of the Buffers given.", realize},
    {"Func", "compile_jit", "(Target target = current)", "Has no effect, since every edit is compiled anyway.",
     compile_now},
    {"Func", "compile_to", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_file", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_static_library", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_multitarget_static_library", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_multitarget_object_files", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_object", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_header", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_c", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_assembly", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_bitcode", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_llvm_assembly", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_lowered_stmt", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_conceptual_stmt", "(any... ignored)", to_file_help, compile_to_files},
    {"Func", "compile_to_module", "(any arguments, any... ignored)", to_file_help,
     [](Call& c) { return give_compiled(c, "Module"); }},
    {"Func", "compile_to_callable", "(any arguments, Target target = current)",
     "Makes it a pipeline of the document, and gives a function of these inputs and of Buffers for its outputs.",
     [](Call& c) { return give_compiled(c, "Callable"); }},
    {"Func", "infer_arguments", "()", "Its inputs, as a vector of Arguments.", infer_arguments},

    {"", "Realization", "", "What `realize` gives: a Buffer for each value. With one, it converts to that Buffer.",
     nullptr, [](const TypeRequest& r) { return realization_type(r.types); }},
    {"Realization", "Realization", "(any buffers, any... more)", "Of these Buffers, for `realize` to fill.",
     make_realization},
    {"Realization", "operator[]", "(int index)", "One of its Buffers.", realized_buffer},
    {"Realization", "size", "()", "How many Buffers it holds.",
     [](Call& c) { return c.give_size(buffers_in(c.self).size()); }},
    {"Realization", "device_sync", "(any context = none)", "Has no effect.", [](Call& c) { return c.give_int(0); }},

    {"", "Callable", "", "What `compile_to_callable` gives.", nullptr, type_of_compiled},
    {"Callable", "Callable", "()", "An undefined Callable, to be assigned later.", make_undefined},
    {"Callable", "defined", "()", "Whether it stands for a pipeline.",
     [](Call& c) { return c.give_bool(c.self->extra.has_value()); }},
    {"Callable", "operator()", "(any... inputs_then_outputs)", "Fills the outputs' Buffers, and gives 0.",
     call_compiled},
    {"", "Module", "", "What `compile_to_module` gives.", nullptr, type_of_compiled},
    {"Module", "compile", "(any... ignored)", "Has no effect: no file is written.", write_nothing},
    {"", "Text", "", "A format for `compile_to_lowered_stmt`.", [](Call& c) { return c.give_int(0); }},
    {"", "HTML", "", "A format for `compile_to_lowered_stmt`.", [](Call& c) { return c.give_int(1); }},

    {"", "evaluate", "<T>(Expr value)", evaluate_help, evaluate_expr},
    {"", "evaluate", "(Tuple values, any first, any... more)", evaluate_tuple_help, evaluate_tuple},
    {"", "evaluate_may_gpu", "<T>(Expr value)", evaluate_help, evaluate_expr},
    {"", "evaluate_may_gpu", "(Tuple values, any first, any... more)", evaluate_tuple_help, evaluate_tuple},
};

} // namespace

std::vector<FuncId> defined_outputs(const Call& c) {
    if (c.self.kind() == Kind::Pipeline && c.self->parts.empty()) {
        throw Rejection(c.self.span, "this Pipeline is undefined: it was never given an output");
    }
    std::vector<FuncId> outputs = outputs_given(c.interpreter, c.self);
    for (const FuncId output : outputs) {
        if (const Func& func = c.builder.pipeline.funcs[output]; func.stages.empty()) {
            throw c.builder.algorithm.with_namesake(
                Rejection(c.name_span, "'{}' must be defined before '{}'", func.name, c.entry.name), output);
        }
    }
    return outputs;
}

void note_unwritten_file(const Call& c) {
    c.builder.warn({Severity::Notice, c.name_span, fmt::format("'{}' writes no file here", c.entry.name)});
}

std::vector<ApiEntry> with_pipeline_twins(ApiRows rows) {
    std::vector<ApiEntry> all(rows.begin(), rows.end());
    for (ApiEntry row : rows) {
        if (std::exchange(row.owner, "Pipeline") == "Func") {
            all.push_back(row);
        }
    }
    return all;
}

ApiRows run_api() {
    static const std::vector<ApiEntry> rows = with_pipeline_twins(run_rows);
    return rows;
}

} // namespace lw::front
