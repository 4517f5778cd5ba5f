// Param<T>, whose methods an Input<T> has too.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/interface.h"
#include "engine/ir/rewrite.h"

namespace lw::front {
namespace {

using ScalarField = std::optional<Scalar> ScalarInput::*;

const HostType* param_type(const TypeRequest& r) {
    const HostType* held = r.arguments.empty() ? plain_type(Kind::Void) : r.type_at(0);
    if (!held->is(Kind::Number) && !held->is(Kind::Void)) {
        throw unsupported(r.span, fmt::format("'Param<{}>'", held->name));
    }
    return param_of(r.types, held);
}

ScalarInput& own_scalar(const Call& c) {
    return c.builder.pipeline.scalar_inputs[c.self->index];
}

const Variable& own_variable(const Call& c) {
    return c.builder.ir()[own_scalar(c).var];
}

/// Of a number or an Expr, as the Param's type. Nothing for an Expr that is undefined or no constant.
std::optional<Scalar> constant_given(const Call& c, const Value& given) {
    const Value value = Interpreter::decay(given);
    if (value->type->is_arithmetic()) {
        return value->number.cast_to(own_variable(c).type);
    }
    const Expr written = c.interpreter.convert(value, plain_type(Kind::Expr))->expr;
    const Expr e = written ? simplify(written) : written;
    return e && e->op == Op::Constant ? std::optional(e->scalar().cast_to(own_variable(c).type)) : std::nullopt;
}

/// A limit that depends on other inputs becomes a requirement.
void limit_scalar(const Call& c, ScalarField field, const Value& given) {
    own_scalar(c).*field = constant_given(c, given);
    const Expr e = own_scalar(c).*field ? Expr() : c.interpreter.convert(given, plain_type(Kind::Expr))->expr;
    if (!e) {
        return;
    }
    const bool is_min = field == &ScalarInput::min;
    const Writer w = c.builder.writer(given.span);
    const Expr value = c.builder.algorithm.use(w.origin(), own_scalar(c).var);
    const Expr limit = w.cast(value->type, e);
    Message message;
    message.add(fmt::format("'{}' is", own_variable(c).name));
    message.add(value);
    message.add(is_min ? "but must be at least" : "but must be at most");
    message.add(limit);
    c.builder.interface().require(w, w.binary(Op::LessEqual, is_min ? limit : value, is_min ? value : limit),
                                  std::move(message.text), std::move(message.values));
}

template <ScalarField field>
Value set_scalar_limit(Call& c) {
    limit_scalar(c, field, c.args[0]);
    return c.give_nothing();
}

/// The last two arguments.
Value set_scalar_range(Call& c) {
    limit_scalar(c, &ScalarInput::min, c.args[c.args.size() - 2]);
    limit_scalar(c, &ScalarInput::max, c.args.back());
    return c.give_nothing();
}

template <ScalarField field>
Value set_scalar(Call& c) {
    own_scalar(c).*field = constant_given(c, c.args[0]);
    return c.give_nothing();
}

Value set_scalar_value(Call& c) {
    c.builder.program.set_scalars.insert(own_scalar(c).var);
    return set_scalar<&ScalarInput::initial>(c);
}

template <ScalarField field>
Value scalar_as_expr(Call& c) {
    const std::optional<Scalar> value = own_scalar(c).*field;
    return c.give(value ? c.builder.writer(c.span).constant(*value) : Expr());
}

/// The arguments are `[Type,] [name,] [value [, min, max]]`.
Value make_param(Call& c) {
    const bool states_type = c.has(0) && c.args[0].kind() == Kind::Type;
    if (states_type == c.type->element()->is(Kind::Number)) {
        throw Rejection(c.span, "a Param has its type once: write Param<float> p or Param<> p(Float(32))");
    }
    size_t at = states_type ? 1 : 0;
    const bool is_named = c.has(at) && c.args[at]->type->is_textual();
    std::vector<ScalarInput>& inputs = c.builder.pipeline.scalar_inputs;
    const std::string name = is_named ? checked_port_name(c.args[at++]) : fmt::format("param{}", inputs.size());
    c.interpreter.spend(c.span, 1000);
    inputs.push_back({c.builder.ir().add(Variable{.name = name,
                                                  .type = states_type ? c.type_at(0) : c.type->element()->number,
                                                  .role = VarRole::Scalar,
                                                  .origin = c.builder.origin(c.span)})});
    c.self = c.give_handle(c.type, static_cast<int32_t>(inputs.size() - 1));
    if (!is_named) {
        c.builder.await_name(*c.self.object);
    }
    if (c.has(at)) {
        own_scalar(c).initial = constant_given(c, c.args[at]);
    }
    if (c.has(at + 2)) {
        set_scalar_range(c);
    }
    return c.self;
}

constexpr ApiEntry scalar_rows[] = {
    {"", "Param", "<T>", "A number that is given when a sketch runs, so that changing it compiles nothing.", nullptr,
     param_type},
    {"Param", "Param", "(string name = its variable's, number value = none)", "With a name and a value.", make_param},
    {"Param", "Param", "(string name, number value, Expr min, Expr max)", "With a name, a value and a range.",
     make_param},
    {"Param", "Param", "(number value)", "With a value.", make_param},
    {"Param", "Param", "(number value, Expr min, Expr max)", "With a value and a range.", make_param},
    {"Param", "Param", "(Type type, string name = its variable's)", "A Param<>, with its type as a value.", make_param},
    {"Param", "name", "()", "Its name.", [](Call& c) { return c.give(own_variable(c).name); }},
    {"Param", "type", "()", "Its type.", [](Call& c) { return c.give(own_variable(c).type); }},
    {"Param", "set", "(number value)", "Gives it the value for the next `realize`.", set_scalar_value},
    {"Param", "get", "()", "The value that the source gave it, or else zero.",
     [](Call& c) { return c.give(own_scalar(c).initial.value_or(Scalar{own_variable(c).type})); }},
    {"Param", "set_estimate", "(any value)", "A typical value, which it takes unless it is given another.",
     set_scalar<&ScalarInput::estimate>},
    {"Param", "set_min_value", "(Expr min)", "The least value that it may have.", set_scalar_limit<&ScalarInput::min>},
    {"Param", "set_max_value", "(Expr max)", "The greatest value that it may have.",
     set_scalar_limit<&ScalarInput::max>},
    {"Param", "set_range", "(Expr min, Expr max)", "The least and greatest values that it may have.", set_scalar_range},
    {"Param", "min_value", "()", "Its least value, as an Expr, which is undefined unless that is a constant.",
     scalar_as_expr<&ScalarInput::min>},
    {"Param", "max_value", "()", "Its greatest value, as an Expr, which is undefined unless that is a constant.",
     scalar_as_expr<&ScalarInput::max>},
};

} // namespace

const HostType* param_of(TypeTable& types, const HostType* held) {
    const std::string name = fmt::format("Param<{}>", held->name);
    return types.intern({.kind = Kind::Param, .name = name, .arguments = {held}, .length = 0, .owners = {"Param"}});
}

ApiRows scalar_api() {
    return scalar_rows;
}

} // namespace lw::front
