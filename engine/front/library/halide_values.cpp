#include "engine/front/library/halide_values.h"

#include "engine/front/host/interpreter.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/older_spellings.h"
#include "engine/target/registry.h"

#include <algorithm>

namespace lw::front {
namespace {

Op binary_op(std::string_view spelt, Span span) {
    static constexpr std::pair<std::string_view, Op> ops[] = {
        {"+", Op::Add},    {"-", Op::Sub},        {"*", Op::Mul},        {"/", Op::Div},        {"%", Op::Mod},
        {"==", Op::Equal}, {"!=", Op::NotEqual},  {"<", Op::Less},       {"<=", Op::LessEqual}, {">", Op::Less},
        {"&&", Op::And},   {"||", Op::Or},        {">=", Op::LessEqual}, {"&", Op::BitAnd},     {"|", Op::BitOr},
        {"^", Op::BitXor}, {"<<", Op::ShiftLeft}, {">>", Op::ShiftRight}};
    for (const auto& [spelling, op] : ops) {
        if (spelling == spelt) {
            return op;
        }
    }
    throw Rejection(span, "'{}' cannot be applied to an Expr", spelt);
}

/// Only `int`, what promotes to it, and `float` become an Expr by themselves.
Expr number_as_expr(Builder& builder, const Value& value) {
    const HostType* type = promoted_type(value->type);
    if (type == int_type() || type->number == Type::floating(32)) {
        return builder.writer(value.span).constant(value->number.cast_to(type->number));
    }
    Rejection rejection(value.span, "Halide does not take a '{}' as an Expr by itself", type->name);
    const std::string_view source = value.span ? builder.result.sources[value.span.file].text() : std::string_view();
    const std::string spelt(source.substr(value.span.begin, value.span.end - value.span.begin));
    if (type->number.is_float() && spelt.find_first_not_of("0123456789.e-") == std::string::npos) {
        throw std::move(rejection).note({}, "a float has an 'f' at its end").fix(value.span, spelt + "f");
    }
    const std::string_view narrow = type->number.is_float() ? "float" : "int";
    rejection.diagnostic.note({}, "cast it to '{}', or write Expr(...) to keep its type", narrow);
    if (value.span) {
        // An `int` would lose the top of a large number.
        const bool fits = type->number.is_float() || represents(Type::index(), value->number);
        rejection.diagnostic.fix(value.span, fmt::format("{}({})", fits ? narrow : "Expr", spelt));
    }
    throw std::move(rejection);
}

Tuple read_all_values(Builder& builder, const Value& reference) {
    const auto& site = reference->as<CallSite>();
    return builder.algorithm.call(builder.origin(site.span), FuncId{reference->index}, site.args);
}

Expr read_one_value(Builder& builder, const Value& reference) {
    const Tuple values = read_all_values(builder, reference);
    const auto& site = reference->as<CallSite>();
    if (!site.element && values.size() > 1) {
        throw Rejection(site.span, "'{}' holds a Tuple of {} values, but one Expr is needed here",
                        builder.pipeline.funcs[FuncId{reference->index}].name, values.size())
            .note({}, "pick a value with [0], [1] and so on")
            .fix({site.span.file, site.span.end, site.span.end}, "[0]");
    }
    return values[site.element.value_or(0)];
}

/// `f(x)[i] = value`, which stores nothing to the other values.
StageId update_one_value(const Writer& writer, FuncId func, const CallSite& site, Expr value) {
    const std::vector<Type>& types = writer.algorithm().pipeline().funcs[func].types;
    Tuple values(types.size());
    std::ranges::transform(types, values.begin(), [&](Type type) { return writer.undef(type); });
    values[*site.element] = value;
    return writer.algorithm().define(writer.origin(), func, site.args, values);
}

Expr as_expr(Builder& builder, const Value& value) {
    switch (value.kind()) {
    case Kind::Expr:
        return defined_expr(value);
    case Kind::FuncRef:
        return read_one_value(builder, value);
    case Kind::Param:
        return builder.algorithm.use(builder.origin(value.span), builder.pipeline.scalar_inputs[value->index].var);
    case Kind::GeneratorParam:
        return builder.writer(value.span).constant(value->parts[0]->number);
    case Kind::Number:
    case Kind::Enum:
        return number_as_expr(builder, value);
    default:
        break;
    }
    const VarId var = var_of(builder, value);
    if (builder.ir()[var].role == VarRole::Reduction && !builder.algorithm.domain_of(var)) {
        throw Rejection(value.span, "the RVar '{}' belongs to no RDom, so only a schedule can use it",
                        builder.ir()[var].name);
    }
    return builder.algorithm.use(builder.origin(value.span), var);
}

StageId pure_stage(Builder& builder, const Value& value) {
    const Func& func = builder.pipeline.funcs[builder.func_of(value)];
    if (func.stages.empty()) {
        throw builder.algorithm.with_namesake(
            Rejection(value.span, "'{}' must be defined before its loops are scheduled", func.name),
            builder.func_of(value));
    }
    return func.stages[0];
}

Value assign_output(Interpreter& interpreter, Builder& builder, const Value& target, Value value, Span span) {
    Builder::DeclaredOutput& output = builder.outputs[target->index];
    if (!builder.pipeline.funcs[output.func].stages.empty()) {
        throw Rejection(span, "the output '{}' is already defined", output.name);
    }
    const Value func = value.kind() == Kind::Buffer ? interpreter.construct(plain_type(Kind::Func), {value}, span)
                                                    : interpreter.convert(std::move(value), plain_type(Kind::Func));
    Estimates estimates = builder.estimates_of(target);
    builder.interface().reassign(output, FuncId{func->index});
    if (!estimates.empty()) {
        builder.estimates_of(target) = std::move(estimates);
    }
    builder.name(*func.object, output.name, target.span);
    return target;
}

} // namespace

bool is_symbolic(const HostType* type) {
    const Kind kind = type->kind;
    return kind == Kind::Expr || kind == Kind::Var || kind == Kind::RVar || kind == Kind::RDom ||
           kind == Kind::FuncRef || kind == Kind::Param;
}

bool converts_in_halide(const HostType* from, const HostType* to) {
    if (is_inner_port(from) && from->element() == to) {
        return true;
    }
    switch (to->kind) {
    case Kind::Expr:
    case Kind::Operand:
        return is_symbolic(from) || from->is_arithmetic() ||
               (from->is(Kind::GeneratorParam) && from->element()->is_arithmetic());
    case Kind::Tuple:
        return from == plain_type(Kind::FuncRef);
    case Kind::VarOrRVar:
        return from->is(Kind::Var) || from->is(Kind::RVar) || from->is(Kind::RDom);
    case Kind::RVar:
        return from->is(Kind::RDom);
    case Kind::Func:
        return from->is(Kind::ImageParam) || from->is(Kind::Output) || (from->is(Kind::Func) && from != to);
    case Kind::Stage:
        return from->is(Kind::Func) || from->is(Kind::Output);
    case Kind::OutputImageParam:
        return from->is(Kind::ImageParam) || from->is(Kind::Output) || (from->is(Kind::Func) && is_inner_port(from));
    case Kind::Pointer:
        return from->is(Kind::Pointer) && is_inner_port(from->element()) && from->element()->element() == to->element();
    case Kind::Pipeline:
        return from->is(Kind::Func);
    case Kind::Param:
        return from->is(Kind::Param) && (from->element() == to->element() || to->element()->is(Kind::Void));
    case Kind::ImageParam:
        return from->is(Kind::ImageParam) || (from->is(Kind::Buffer) && is_stub_buffer(to));
    case Kind::Buffer:
        return from->kind == to->kind;
    case Kind::Vector:
        // Halide has overloads for vectors of Vars wherever it takes one of Exprs.
        return (from->is(Kind::Vector) && from->element()->is(Kind::Var) && to->element()->is(Kind::Expr)) ||
               is_older_region(from, to);
    default:
        return false;
    }
}

Value convert_in_halide(Interpreter& interpreter, Builder& builder, const Value& value, const HostType* to) {
    if (is_inner_port(value->type) && value->type->element() == to) {
        return value;
    }
    if (value.kind() == Kind::Buffer && to->is(Kind::ImageParam)) {
        return interpreter.convert(image_holding(interpreter, builder, value), to);
    }
    if (const HostType* today = buffer_for_image(interpreter, builder, to, value.span)) {
        return interpreter.convert(value, today);
    }
    Value result = interpreter.make(to, value.span);
    switch (to->kind) {
    case Kind::Expr:
        result->expr = as_expr(builder, value);
        break;
    case Kind::Tuple:
        return tuple_value(interpreter, read_all_values(builder, value), value.span);
    case Kind::VarOrRVar:
    case Kind::RVar:
        result->index = var_of(builder, value).index;
        break;
    case Kind::Func:
        result->index = builder.func_of(value).index;
        break;
    case Kind::OutputImageParam:
        result->index = builder.buffer_of(value).index;
        break;
    case Kind::Pointer:
        result->index = value->index;
        result->extra = value->extra;
        break;
    case Kind::Pipeline:
        result->parts = {interpreter.own(value)};
        break;
    case Kind::Stage:
        result->index = pure_stage(builder, value).index;
        break;
    case Kind::Vector:
        if (is_older_region(value->type, to)) {
            return region_from_pairs(interpreter, builder, value, to);
        }
        for (size_t i = 0; i < value->parts.size(); i++) {
            result->parts.push_back(interpreter.convert(value.part(i, value.span), to->element()).object);
        }
        break;
    default:
        result->index = value->index;
    }
    return result;
}

Rejection mismatch(const Value& value, const HostType* to) {
    const std::string_view wanted = to->is(Kind::Operand) ? "Expr" : std::string_view(to->name);
    if (is_symbolic(value->type) && to->is_arithmetic()) {
        return Rejection(value.span,
                         "expected a C++ '{}', but this is '{}', which has no value until the pipeline runs", wanted,
                         value->type->name)
            .note({},
                  to->number.is_bool()
                      ? "choose between Exprs with select(condition, a, b), or check one with require(condition, value)"
                      : "hold it in an Expr, and convert it with cast<T>(...)");
    }
    Rejection rejection(value.span, "expected '{}', but this is '{}'", wanted, value->type->name);
    if (wanted == "Expr" && value.kind() == Kind::Tuple) {
        return std::move(rejection).note({}, "pick a value with [0], [1] and so on");
    }
    if (wanted == "Expr" && (value.kind() == Kind::Func || converts_in_halide(value->type, plain_type(Kind::Func)))) {
        return std::move(rejection).note({}, "to read a value, call it with coordinates");
    }
    if (to->is(Kind::Func) && is_symbolic(value->type)) {
        return std::move(rejection).note({}, "a Func is passed by its bare name, and defined as in f(x, y) = value");
    }
    if (to->is(Kind::Param) && is_symbolic(value->type)) {
        return std::move(rejection).note(
            {}, "an input gets its value from outside; hold what is computed from it in an Expr");
    }
    if (to->is(Kind::Var) && (is_symbolic(value->type) || value->type->is_arithmetic())) {
        return std::move(rejection).note({}, "a Var takes all values in turn; compare it with '==', and hold what is "
                                             "computed from it in an Expr");
    }
    return rejection;
}

Value expr_value(Interpreter& interpreter, Expr e, Span span) {
    Value result = interpreter.make(plain_type(Kind::Expr), span);
    result->expr = e;
    return result;
}

Expr defined_expr(const Value& value) {
    if (!value->expr) {
        throw Rejection(value.span, "this Expr is undefined: it was never given a value")
            .note({}, "start it with one where it is declared, as in Expr total = 0.0f");
    }
    return value->expr;
}

std::vector<Expr> defined_exprs(const Value& list) {
    std::vector<Expr> exprs;
    exprs.reserve(list->parts.size());
    for (size_t i = 0; i < list->parts.size(); i++) {
        exprs.push_back(defined_expr(list.part(i, list.span)));
    }
    return exprs;
}

Value tuple_value(Interpreter& interpreter, const Tuple& values, Span span) {
    Value result = interpreter.make(plain_type(Kind::Tuple), span);
    for (const Expr e : values) {
        result->parts.push_back(expr_value(interpreter, e, span).object);
    }
    return result;
}

Tuple values_of(Interpreter& interpreter, const Value& value) {
    const HostType* tuple = plain_type(Kind::Tuple);
    const bool is_list = value.kind() == Kind::Braces && value->as<Values>().size() > 1;
    if (is_list || interpreter.rank(value, tuple) != Rank::None) {
        return defined_exprs(interpreter.convert(value, tuple));
    }
    return {defined_expr(interpreter.convert(value, plain_type(Kind::Expr)))};
}

std::vector<Range> ranges_of(const Value& region) {
    std::vector<Range> ranges;
    for (const Ref& range : region->parts) {
        ranges.push_back({range->parts[0]->expr, range->parts[1]->expr});
    }
    return ranges;
}

VarId var_of(const Builder& builder, const Value& value) {
    if (value.kind() != Kind::RDom) {
        return {value->index};
    }
    if (value->index < 0) {
        throw Rejection(value.span, "this RDom is undefined: it was never given a range");
    }
    const std::vector<ReductionVar>& vars = builder.algorithm.domain({value->index});
    if (vars.size() != 1) {
        throw Rejection(value.span, "this RDom has {} dimensions, so name one of them, such as '{}'", vars.size(),
                        builder.ir()[vars[0].var].name);
    }
    return vars[0].var;
}

Expr combine(Interpreter& interpreter, const Writer& writer, Op op, const Value& left, const Value& right) {
    // Halide's bitwise operators have no overload for floats, so there every integer becomes an `int` unambiguously.
    const bool on_bits = op >= Op::BitAnd && op <= Op::ShiftRight;
    const auto is_literal = [&](const Value& value) {
        return value->type->is_arithmetic() &&
               (promoted_type(value->type) == int_type() || (on_bits && !value->number.type.is_float()));
    };
    const auto expr = [&](const Value& value) {
        return defined_expr(interpreter.convert(value, plain_type(Kind::Expr)));
    };
    const auto literal = [&](const Value& value, Expr other) {
        const Type type = op == Op::And || op == Op::Or ? Type::boolean() : Type::index();
        return writer.literal_beside(op, other, value->number.cast_to(type).payload);
    };
    if (is_literal(right)) {
        const Expr a = expr(left);
        return writer.binary(op, a, literal(right, a));
    }
    if (is_literal(left) && op != Op::ShiftLeft && op != Op::ShiftRight) {
        const Expr b = expr(right);
        return writer.binary(op, literal(left, b), b);
    }
    const Expr a = expr(left);
    return writer.binary(op, a, expr(right));
}

Value halide_binary(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& left,
                    const Value& right, Span span) {
    const bool swaps = op == ">" || op == ">=";
    const Expr e =
        combine(interpreter, builder.writer(span), binary_op(op, span), swaps ? right : left, swaps ? left : right);
    return expr_value(interpreter, e, span);
}

Value halide_unary(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& operand, Span span) {
    const Expr e = as_expr(builder, operand);
    const Writer writer = builder.writer(span);
    if (op == "+") {
        throw Rejection(span, "Halide has no '+' before a single Expr").note({}, "to add to the left side, write '+='");
    }
    return expr_value(interpreter,
                      op == "-"   ? writer.negate(e)
                      : op == "!" ? writer.logical_not(e)
                                  : writer.bitwise_not(e),
                      span);
}

Value halide_assign(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& target, Value value,
                    Span span) {
    if (target.kind() == Kind::Output) {
        return assign_output(interpreter, builder, target, std::move(value), span);
    }
    if (op.find_first_not_of("+-*/") != std::string_view::npos) {
        throw Rejection(span, "Halide has no '{}=' for '{}'; write it out as a = a {} b", op, target->type->name, op);
    }
    const Writer writer = builder.writer(span);
    if (target.kind() == Kind::Expr) {
        // Unlike `a = a + b`, this keeps the type of `a`.
        const Expr e = defined_expr(interpreter.convert(std::move(value), plain_type(Kind::Expr)));
        const Expr old = defined_expr(target);
        if (e->type.is_float() && !old->type.is_float()) {
            builder.warn(span, fmt::format("'{}=' keeps the type of its left side, so this {} is cut to {}", op,
                                           to_string(e->type), to_string(old->type)));
        }
        target->expr = writer.binary(binary_op(op, span), old, writer.cast(old->type, e));
        return target;
    }
    const FuncId func{target->index};
    const auto& site = target->as<CallSite>();
    Value stage = interpreter.make(plain_type(Kind::Stage), span);
    if (site.element) {
        const Expr e = defined_expr(interpreter.convert(std::move(value), plain_type(Kind::Expr)));
        const Expr updated = op.empty() ? e : writer.binary(binary_op(op, span), as_expr(builder, target), e);
        stage->index = update_one_value(writer, func, site, updated).index;
    } else if (op.empty()) {
        stage->index = builder.algorithm.define(writer.origin(), func, site.args, values_of(interpreter, value)).index;
    } else {
        const Tuple values = values_of(interpreter, value);
        stage->index =
            builder.algorithm.accumulate(writer.origin(), func, site.args, binary_op(op, span), values).index;
    }
    builder.defined(func);
    return stage;
}

std::optional<bool> halide_equal(const Value& left, const Value& right) {
    if (left->type == right->type && left.kind() == Kind::Type) {
        return spell_type(*left.object) == spell_type(*right.object);
    }
    if (left->type == right->type && left.kind() == Kind::LoopLevel) {
        const auto identity = [](const Value& value) {
            const std::optional<LoopLevel>& level = *value->as<SharedLevel>();
            return level ? std::optional(std::tuple(level->kind, level->func, level->var.var, level->stage))
                         : std::nullopt;
        };
        return identity(left) == identity(right);
    }
    if (left->type == right->type && left.kind() == Kind::Target) {
        return halide_string(left->as<Target>()) == halide_string(right->as<Target>());
    }
    return std::nullopt;
}

} // namespace lw::front
