// The helpers of namespace `Halide::Internal` that generators borrow.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/interface.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/algorithm/math.h"

#include <algorithm>
#include <bit>

namespace lw::front {
namespace {

template <int value>
Value small_constant(Call& c) {
    return c.give(writer_for(c).number(c.has(0) ? c.type_at(0) : Type::boolean(), value));
}

/// Whether it is a constant that passes the test.
template <typename Test>
Value constant_that(const Call& c, Test test) {
    const Expr e = c.args[0]->expr;
    return c.give_bool(e && e->op == Op::Constant && test(e->scalar().to_double()));
}

Value lossless_cast(Call& c) {
    return c.give(casts_losslessly(c.type_at(0), c.expr(1)) ? writer_for(c).cast(c.type_at(0), c.expr(1)) : Expr());
}

Value match_types(Call& c) {
    Expr a = c.expr(0);
    Expr b = c.expr(1);
    writer_for(c).promote(a, b);
    c.interpreter.assign(c.args[0], c.give(a), c.span);
    c.interpreter.assign(c.args[1], c.give(b), c.span);
    return c.give_nothing();
}

Value raise_to_integer_power(Call& c) {
    const Writer writer = writer_for(c);
    return c.give(math::pow(writer, c.expr(0), writer.number(Type::signed_int(64), c.integer(1))));
}

std::string name_of_var(const Call& c, Expr e) {
    const Variable& var = c.builder.ir()[e->var()];
    const bool is_loop = var.role == VarRole::Pure || var.role == VarRole::Reduction;
    return is_loop ? c.builder.algorithm.claim_name(e->var()) : var.name;
}

/// `as_const_int`, `as_const_uint` or `as_const_float`.
Value constant_as_number(Call& c) {
    const Type type = c.entry.name.ends_with("float")  ? Type::floating(64)
                      : c.entry.name.ends_with("uint") ? Type::unsigned_int(64)
                                                       : Type::signed_int(64);
    const Expr e = c.args[0]->expr;
    const bool is_there =
        e && e->op == Op::Constant && (e->type.is_bool() ? type.is_uint() : e->type.code == type.code);
    const Scalar value = is_there ? e->scalar().cast_to(type) : Scalar{type};
    return c.interpreter.call_standard("__constant_if", {c.give_bool(is_there), c.give(value)}, c.span);
}

/// `e.as<IntImm>()` and its kin.
Value as_node(Call& c) {
    const HostType* node = c.template_arguments[0].type;
    const std::string_view wanted = node ? std::string_view(node->name) : "a number";
    if (wanted != "IntImm" && wanted != "UIntImm" && wanted != "FloatImm" && wanted != "Variable") {
        throw Rejection(c.name_span, "'as' takes IntImm, UIntImm, FloatImm or Variable, not '{}'", wanted);
    }
    const Expr e = c.self->expr;
    Value none = c.interpreter.make(c.interpreter.types().pointer_to(node), c.span);
    if (!e || (e->op != Op::Var && e->op != Op::Constant) ||
        wanted != (e->op == Op::Var     ? "Variable"
                   : e->type.is_float() ? "FloatImm"
                   : e->type.is_int()   ? "IntImm"
                                        : "UIntImm")) {
        return none;
    }
    const Value value = e->op == Op::Var ? c.give(name_of_var(c, e)) : c.give(e->scalar());
    return c.interpreter.call_standard("__node_like", {none, c.give(e->type), value}, c.span);
}

Value exponent_of_constant(Call& c) {
    const std::optional<int64_t> value = c.args[0].kind() == Kind::Number ? c.integer(0) : as_int(c.expr(0));
    const auto bits = static_cast<uint64_t>(std::max<int64_t>(value.value_or(0), 0));
    return c.interpreter.call_standard(
        "__constant_if", {c.give_bool(std::has_single_bit(bits)), c.give_int(std::countr_zero(bits))}, c.span);
}

/// Lowering simplifies everything, and its forms are not the source's, so host code sees only what is constant.
Value simplified(Call& c) {
    const Expr folded = simplify(c.expr(0));
    return c.give(folded->op == Op::Constant ? writer_for(c).constant(folded->scalar()) : c.expr(0));
}

Value is_provable(Call& c) {
    return c.give_bool(as_int(simplify(writer_for(c).condition(c.expr(0), c.entry.name))) == 1);
}

/// Numbers the nodes under the roots so that two have one number if they are written alike.
std::unordered_map<Expr, size_t> classes_of(std::span<const Expr> roots) {
    std::map<std::tuple<Op, std::string, int64_t, std::vector<size_t>>, size_t> numbers;
    std::unordered_map<Expr, size_t> classes;
    for (const Expr e : nodes_under(roots)) {
        std::vector<size_t> args(e->args.size());
        std::ranges::transform(e->args, args.begin(), [&](Expr arg) { return classes.at(arg); });
        classes[e] = numbers.try_emplace({e->op, to_string(e->type), e->payload, args}, numbers.size()).first->second;
    }
    return classes;
}

Value are_alike(Call& c) {
    const Expr both[] = {c.args[0]->expr, c.args[1]->expr};
    if (!both[0] || !both[1]) {
        return c.give_bool(both[0] == both[1]);
    }
    const std::unordered_map<Expr, size_t> classes = classes_of(both);
    return c.give_bool(classes.at(both[0]) == classes.at(both[1]));
}

bool is_var_named(const Call& c, Expr e, const std::string& name) {
    return e->op == Op::Var && name_of_var(c, e) == name;
}

Expr replacing(Expr old, const Value& replacement) {
    const Expr e = defined_expr(replacement);
    if (e->type != old->type) {
        throw Rejection(replacement.span, "this is {}, so it cannot stand for what is {}", to_string(e->type),
                        to_string(old->type));
    }
    return e;
}

/// All at once, so that what is put in is not searched again.
Value with_vars_replaced(const Call& c, const std::vector<std::pair<std::string, Value>>& replacements) {
    Expr e = c.expr(c.args.size() - 1);
    c.builder.algorithm.replace_nodes({&e, 1}, [&](Expr node) {
        const auto found =
            std::ranges::find_if(replacements, [&](const auto& r) { return is_var_named(c, node, r.first); });
        return found == replacements.end() ? node : replacing(node, found->second);
    });
    return c.give(e);
}

Value substitute_from_map(Call& c) {
    TypeTable& types = c.interpreter.types();
    const HostType* pair = types.tuple_of("pair", {plain_type(Kind::String), plain_type(Kind::Expr)});
    const Value list =
        c.args[0].kind() == Kind::Map ? c.args[0] : c.interpreter.convert(c.args[0], types.vector_of(pair));
    std::vector<std::pair<std::string, Value>> replacements;
    for (size_t i = 0; i < list->parts.size(); i++) {
        const Value entry = c.interpreter.convert(list.part(i, list.span), pair);
        replacements.emplace_back(entry->parts[0]->text, entry.part(1, list.span));
    }
    return with_vars_replaced(c, replacements);
}

Value substitute_expr(Call& c) {
    Expr both[] = {c.expr(2), c.expr(0)};
    const std::unordered_map<Expr, size_t> classes = classes_of(both);
    c.builder.algorithm.replace_nodes({both, 1}, [&](Expr node) {
        const auto found = classes.find(node);
        return found != classes.end() && found->second == classes.at(both[1]) ? replacing(node, c.args[1]) : node;
    });
    return c.give(both[0]);
}

Value uses_var(Call& c) {
    const Expr e = c.expr(0);
    return c.give_bool(
        std::ranges::any_of(nodes_under({&e, 1}), [&](Expr node) { return is_var_named(c, node, c.text(1)); }));
}

Value without_likelies(Call& c) {
    Expr e = c.expr(0);
    c.builder.algorithm.replace_nodes({&e, 1}, [](Expr node) { return node->op == Op::Likely ? node->args[0] : node; });
    return c.give(e);
}

Value make_unique_name(Call& c) {
    const bool is_letter = c.args[0].kind() == Kind::Number;
    const std::string prefix = is_letter ? std::string(1, static_cast<char>(c.integer(0))) : c.text(0);
    const int earlier = c.builder.interface().unique_names[prefix]++;
    return c.give(is_letter || earlier > 0 ? fmt::format("{}${}", prefix, earlier) : prefix);
}

Value read_environment(Call& c) {
    c.builder.warn(c.span, "'get_env_variable' finds nothing here: host code has no environment");
    return c.give(std::string());
}

constexpr std::string_view number_help = "Its value if it is a constant of that kind, to be tested and read with `*`.";
constexpr std::string_view alike_help = "Whether they are written alike.";

constexpr ApiEntry internal_rows[] = {
    {"Internal", "Dimension", "", "What dim(index) of an input or output gives.", nullptr, type_of_that_name},
    {"Expr", "as", "<T>()",
     "A pointer to its node if that is a T: an IntImm, UIntImm, FloatImm or Variable. Else null.", as_node},
    {"Internal", "simplify", "(Expr e)", "A constant if it folds to one, and else the Expr itself.", simplified},
    {"Internal", "can_prove", "(Expr condition)", "Whether it can be shown to hold always.", is_provable},
    {"Internal", "common_subexpression_elimination", "(Expr e)",
     "The Expr itself, since lowering shares its parts anyway.", [](Call& c) { return c.give(c.expr(0)); }},
    {"Internal", "remove_likelies", "(Expr e)", "The Expr without its marks of `likely`.", without_likelies},
    {"Internal", "as_const_int", "(Expr e)", number_help, constant_as_number},
    {"Internal", "as_const_uint", "(Expr e)", number_help, constant_as_number},
    {"Internal", "as_const_float", "(Expr e)", number_help, constant_as_number},
    {"Internal", "is_const_power_of_two_integer", "(Expr|int e)",
     "Its exponent, likewise, if it is a constant power of two.", exponent_of_constant},
    {"Internal", "equal", "(Expr a, Expr b)", alike_help, are_alike},
    {"Internal", "graph_equal", "(Expr a, Expr b)", alike_help, are_alike},
    {"Internal", "substitute", "(string name, Expr replacement, Expr e)",
     "The Expr with another in place of a variable.",
     [](Call& c) { return with_vars_replaced(c, {{c.text(0), c.args[1]}}); }},
    {"Internal", "substitute", "(any replacements, Expr e)", "The same for a map from names to Exprs.",
     substitute_from_map},
    {"Internal", "substitute", "(Expr find, Expr replacement, Expr e)",
     "The same for all parts that are written as `find` is.", substitute_expr},
    {"Internal", "expr_uses_var", "(Expr e, string name)", "Whether the variable of that name stands in it.", uses_var},
    {"Internal", "promise_clamped", "(Expr value, Expr low, Expr high)",
     "The value, promised to lie between two limits. Here it is `clamp`.",
     [](Call& c) { return c.give(writer_for(c).clamp(c.expr(0), c.expr(1), c.expr(2))); }},
    {"Internal", "unique_name", "(string prefix)", "A name that it has not given before.", make_unique_name},
    {"Internal", "unique_name", "(char prefix)", "A name that it has not given before.", make_unique_name},
    {"Internal", "starts_with", "(string text, string start)", "Whether the text starts so.",
     [](Call& c) { return c.give_bool(c.text(0).starts_with(c.text(1))); }},
    {"Internal", "ends_with", "(string text, string end)", "Whether the text ends so.",
     [](Call& c) { return c.give_bool(c.text(0).ends_with(c.text(1))); }},
    {"Internal", "get_env_variable", "(string name)", "An empty text, with a warning.", read_environment},
    {"Internal", "make_const", "(Type type, number value)", "A constant of that type.",
     [](Call& c) { return c.give(writer_for(c).constant(c.args[1]->number.cast_to(c.type_at(0)))); }},
    {"Internal", "make_zero", "(Type type)", "0 in that type.", small_constant<0>},
    {"Internal", "make_one", "(Type type)", "1 in that type.", small_constant<1>},
    {"Internal", "make_two", "(Type type)", "2 in that type.", small_constant<2>},
    {"Internal", "make_bool", "(bool value)", "A constant bool.",
     [](Call& c) { return c.give(writer_for(c).constant(c.args[0]->number)); }},
    {"Internal", "const_true", "()", "The bool that is true.", small_constant<1>},
    {"Internal", "const_false", "()", "The bool that is false.", small_constant<0>},
    {"Internal", "is_const", "(Expr e, int64_t value = any)", "Whether it is a constant, or that constant.",
     [](Call& c) { return constant_that(c, [&](double value) { return !c.has(1) || value == c.real(1); }); }},
    {"Internal", "is_const_zero", "(Expr e)", "Whether it is the constant 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value == 0; }); }},
    {"Internal", "is_const_one", "(Expr e)", "Whether it is the constant 1.",
     [](Call& c) { return constant_that(c, [](double value) { return value == 1; }); }},
    {"Internal", "is_positive_const", "(Expr e)", "Whether it is a constant above 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value > 0; }); }},
    {"Internal", "is_negative_const", "(Expr e)", "Whether it is a constant below 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value < 0; }); }},
    {"Internal", "is_undef", "(Expr e)", "Whether it is `undef`.",
     [](Call& c) { return c.give_bool(c.expr(0)->op == Op::Undef); }},
    {"Internal", "lossless_cast", "(Type type, Expr value)",
     "The value in that type if it surely fits, else an undefined Expr.", lossless_cast},
    {"Internal", "match_types", "(Expr a, Expr b)", "Casts both variables to the type that their sum would have.",
     match_types},
    {"Internal", "raise_to_integer_power", "(Expr x, int64_t power)", "x to a constant power, multiplied out.",
     raise_to_integer_power},
};

} // namespace

ApiRows internal_api() {
    return internal_rows;
}

} // namespace lw::front
