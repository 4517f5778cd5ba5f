#include "engine/analysis/plain_loops/c_expressions.h"

#include "engine/ir/linear.h"
#include "engine/ir/print/c_literal.h"
#include "engine/ir/prove.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lw::plain {
namespace {

// In characters. Up to these lengths it is easier to read a part where it stands than to look up a name.
constexpr size_t longest_repeated_part = 40;
constexpr size_t longest_inlined_part = 28;
constexpr size_t longest_part = 160;

/// That of `a ? b : c`.
constexpr Binding loosest = Binding::Lanes;

/// C promotes it to `int`.
bool is_narrow(Type type) {
    return type.is_integer() && type.bits < 32;
}

Phrase number(const std::string& text) {
    Phrase out{.binding = text.starts_with('-') ? Binding::Unary : Binding::Atom};
    return out << Phrase::number(text);
}

Phrase called(std::string_view name, const std::vector<Phrase>& arguments) {
    Phrase out;
    out << Phrase::call(name) << "(";
    for (const Phrase& argument : arguments) {
        out << (&argument == arguments.data() ? "" : ", ") << argument;
    }
    return out << ")";
}

Phrase converted(Type type, const Phrase& value) {
    Phrase out{.binding = Binding::Unary};
    return (out << "(" << Phrase::type(c_type(type)) << ")").operand(value, Binding::Unary);
}

Phrase between(const Phrase& left, std::string_view symbol, const Phrase& right, Binding binding) {
    // Few readers know how C ranks bit operators, or && against ||, so those get more parentheses than C needs.
    const auto needed = [&](const Phrase& side, Binding usual) {
        if (binding == Binding::Or || binding == Binding::And) {
            return side.binding == binding || side.binding == Binding::Compare ? side.binding : Binding::Sum;
        }
        return binding == Binding::Bits ? Binding::Unary : binding == Binding::Compare ? Binding::Sum : usual;
    };
    Phrase out{.binding = binding};
    out.operand(left, needed(left, binding)) << " " << symbol << " ";
    return out.operand(right, needed(right, static_cast<Binding>(static_cast<int>(binding) + 1)));
}

bool is_at_least(Expr e, int64_t least) {
    return e->facts.low >= least || (e->type.is_uint() && least <= 0) ||
           (is_index(e) && constant_low(e).value_or(least - 1) >= least);
}

/// Whether a sum, difference or product of narrow integers stays within their type.
bool stays_in_range(Expr e) {
    const Facts& a = e->args[0]->facts;
    const Facts& b = e->args[1]->facts;
    const auto fits = [&](int64_t x, int64_t y) {
        const int64_t value = e->op == Op::Add ? x + y : e->op == Op::Sub ? x - y : x * y;
        return value >= Scalar::lowest(e->type).payload && value <= Scalar::highest(e->type).payload;
    };
    return fits(a.low, b.low) && fits(a.low, b.high) && fits(a.high, b.low) && fits(a.high, b.high);
}

std::string library_name(Op op, Type type) {
    return std::string(op == Op::Round ? "rint" : op == Op::Abs ? "fabs" : spelling(op)) + (type.bits == 32 ? "f" : "");
}

} // namespace

std::string c_type(Type type) {
    if (type.is_float()) {
        return type.bits == 32 ? "float" : "double";
    }
    return type.is_bool() ? "bool" : type == Type::index() ? "int" : to_string(type) + "_t";
}

CExpressions::CExpressions(Vocabulary& vocabulary, std::span<const Expr> roots, bool names_freely)
    : vocabulary_(vocabulary), roots_(roots), names_freely_(names_freely) {
    for (const Expr root : roots) {
        count_uses(root);
    }
}

void CExpressions::count_uses(Expr e) {
    if (e && uses_[e]++ == 0) {
        std::ranges::for_each(e->args, [&](Expr part) { count_uses(part); });
    }
}

Phrase CExpressions::exact(Expr e) {
    const Spelt& value = spelt(e);
    return value.may_overflow ? converted(e->type, value.phrase) : value.phrase;
}

std::vector<Phrase> CExpressions::all_exact(std::span<const Expr> list) {
    std::vector<Phrase> phrases(list.size());
    std::ranges::transform(list, phrases.begin(), [&](Expr e) { return exact(e); });
    return phrases;
}

Phrase CExpressions::element(BufferId buffer, std::span<const Expr> subscripts) {
    Phrase out;
    out << Phrase::stage(vocabulary_.names.of(buffer));
    for (const Expr subscript : subscripts) {
        out << "[" << exact(subscript) << "]";
    }
    return subscripts.empty() ? out << "[" << number("0") << "]" : out;
}

Phrase CExpressions::helper(std::string_view name, const std::vector<Phrase>& arguments) {
    vocabulary_.helpers.insert(name);
    return called(name, arguments);
}

const CExpressions::Spelt& CExpressions::spelt(Expr e) {
    if (const auto found = spelt_.find(e); found != spelt_.end()) {
        return found->second;
    }
    Spelt value = named_if_needed(e, spell(e));
    return spelt_[e] = std::move(value);
}

CExpressions::Spelt CExpressions::named_if_needed(Expr e, Spelt value) {
    const size_t length = value.phrase.text.size();
    const bool is_repeated = uses_[e] > 1;
    if (e->args.empty() || (!is_repeated && std::ranges::count(roots_, e) > 0)) {
        return value;
    }
    const auto inlined = vocabulary_.inlined.find(e->origin);
    // The coordinates of a boundary condition have its origin too.
    const std::string func = inlined != vocabulary_.inlined.end() && !is_index(e) ? inlined->second : "";
    const std::string given = e->origin ? e->ir->origins[e->origin].name : "";
    const bool is_known = (!func.empty() && !e->is_load()) || !given.empty();
    const size_t longest = is_known && names_freely_ ? longest_inlined_part
                           : is_repeated             ? longest_repeated_part + (e->is_load() ? 20 : 0)
                                                     : longest_part;
    if (length <= longest) {
        return value;
    }
    const std::string stem = !func.empty() ? func : !given.empty() ? given : is_index(e) ? "index" : "part";
    const std::string name =
        vocabulary_.names.take({func.empty() ? stem : fmt::format("{}_{}", stem, ++copies_[stem])});
    definitions_.push_back({name, std::move(value.phrase), e, func});
    return {Phrase() << Phrase::variable(name)};
}

CExpressions::Spelt CExpressions::spell(Expr e) {
    switch (e->op) {
    case Op::Constant:
        return {number(c_literal(e->scalar()))};
    case Op::Var:
        return {Phrase() << Phrase::variable(vocabulary_.names.of(e->var()))};
    case Op::Load:
        return {element(e->buffer(), e->args)};
    case Op::Cast:
        return {conversion(e)};
    case Op::Reinterpret:
        return {reinterpretation(e)};
    case Op::Linear:
        return {sum(e)};
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
        return ring_operation(e);
    case Op::Div:
    case Op::Mod:
        return {division(e)};
    case Op::Min:
    case Op::Max:
        return {extreme(e)};
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
        return {comparison(e)};
    case Op::And:
    case Op::Or: {
        const std::vector<Phrase> sides = all_exact(e->args);
        return {between(sides[0], spelling(e->op), sides[1], e->op == Op::And ? Binding::And : Binding::Or)};
    }
    case Op::Not:
    case Op::BitNot: {
        Phrase out{.binding = Binding::Unary};
        (out << (e->type.is_bool() ? "!" : "~")).operand(assigned(e->args[0]), Binding::Unary);
        return {out, is_narrow(e->type)};
    }
    case Op::Select:
        return {choice(e)};
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return shift(e);
    case Op::Abs:
    case Op::AbsDiff:
        return {magnitude(e)};
    case Op::Popcount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: {
        const std::string_view name = e->op == Op::Popcount       ? "popcount"
                                      : e->op == Op::LeadingZeros ? "leading_zeros"
                                                                  : "trailing_zeros";
        return {converted(e->type, helper(name, {exact(e->args[0]), number(std::to_string(e->type.bits))}))};
    }
    default:
        return {called(library_name(e->op, e->type), all_exact(e->args))};
    }
}

/// `4 * xo + xi - 1`: what adds before what subtracts, and large steps before small ones.
Phrase CExpressions::sum(Expr e) {
    auto terms = Linear(e).terms;
    std::ranges::stable_sort(terms, {}, [](const Linear::Term& term) {
        return std::tuple(term.coefficient < 0, -std::abs(term.coefficient), term.atom->youngest);
    });
    Phrase out{.binding = Binding::Sum};
    const bool constant_leads = terms.front().coefficient < 0 && e->payload > 0;
    if (constant_leads) {
        out << number(std::to_string(e->payload));
    }
    for (const auto& [atom, coefficient] : terms) {
        const bool is_first = out.text.empty();
        out << (is_first ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + "));
        const bool is_scaled = std::abs(coefficient) != 1;
        if (is_scaled) {
            out << number(std::to_string(std::abs(coefficient))) << " * ";
        }
        out.operand(exact(atom), is_scaled || (is_first && coefficient < 0) ? Binding::Unary : Binding::Product);
    }
    if (!constant_leads && e->payload != 0) {
        out << (e->payload < 0 ? " - " : " + ") << number(std::to_string(std::abs(e->payload)));
    }
    return out;
}

/// One whose low bits depend only on those of its operands, so that wrapping can wait.
CExpressions::Spelt CExpressions::ring_operation(Expr e) {
    const Spelt& left = spelt(e->args[0]);
    const Spelt& right = spelt(e->args[1]);
    const Binding binding = e->op == Op::Mul ? Binding::Product : e->op <= Op::Sub ? Binding::Sum : Binding::Bits;
    const bool overflows = is_narrow(e->type) && binding != Binding::Bits && !stays_in_range(e);
    Phrase out = between(left.phrase, spelling(e->op), right.phrase, binding);
    if (e->op == Op::Add && e->args[1]->op == Op::Constant && right.phrase.text.starts_with('-')) {
        out = between(left.phrase, "-", number(right.phrase.text.substr(1)), binding);
    }
    return {out, overflows || left.may_overflow || right.may_overflow};
}

Phrase CExpressions::division(Expr e) {
    const std::vector<Phrase> sides = all_exact(e->args);
    const bool is_as_in_c =
        e->type.is_float() ? e->op == Op::Div : is_at_least(e->args[0], 0) && is_at_least(e->args[1], 1);
    if (is_as_in_c) {
        return between(sides[0], spelling(e->op), sides[1], Binding::Product);
    }
    const Phrase result = helper(e->op == Op::Div ? "divide" : "modulo", sides);
    // The lowest narrow integer, divided by -1, wraps.
    return is_narrow(e->type) && e->op == Op::Div && !is_at_least(e->args[1], 0) ? converted(e->type, result) : result;
}

CExpressions::Spelt CExpressions::shift(Expr e) {
    const std::vector<Phrase> sides = all_exact(e->args);
    if (e->args[1]->facts.within(0, e->type.bits - 1)) {
        return {between(sides[0], spelling(e->op), sides[1], Binding::Bits),
                is_narrow(e->type) && e->op == Op::ShiftLeft};
    }
    return {converted(e->type, helper(e->op == Op::ShiftLeft ? "shift_left" : "shift_right", sides))};
}

/// With the constant on the right, and `x < 10` for `x <= 9`.
Phrase CExpressions::comparison(Expr e) {
    const std::vector<Phrase> sides = all_exact(e->args);
    const Expr right = e->args[1];
    if (e->args[0]->op == Op::Constant) {
        const std::string_view mirrored = e->op == Op::Less ? ">" : e->op == Op::LessEqual ? ">=" : spelling(e->op);
        return between(sides[1], mirrored, sides[0], Binding::Compare);
    }
    if (e->op == Op::LessEqual && is_index(e->args[0]) && right->op == Op::Constant && right->payload > 0) {
        return between(sides[0], "<", number(std::to_string(right->payload + 1)), Binding::Compare);
    }
    return between(sides[0], spelling(e->op), sides[1], Binding::Compare);
}

Phrase CExpressions::conversion(Expr e) {
    const Expr from = e->args[0];
    if (e->type.is_bool()) {
        return between(exact(from), "!=", number("0"), Binding::Compare);
    }
    const auto acts_as_int = [](Type type) { return is_narrow(type) || type == Type::index(); };
    const bool is_promotion = is_narrow(from->type) && acts_as_int(e->type) && e->type.bits > from->type.bits &&
                              (e->type.is_int() || from->type.is_uint());
    if (is_promotion) {
        return exact(from);
    }
    return converted(e->type, is_narrow(e->type) && e->type.bits <= from->type.bits ? assigned(from) : exact(from));
}

Phrase CExpressions::reinterpretation(Expr e) {
    const Phrase value = exact(e->args[0]);
    if (e->type.is_float()) {
        return helper(e->type.bits == 32 ? "float_with_bits" : "double_with_bits", {value});
    }
    return converted(e->type, e->args[0]->type.is_float() ? helper("bits_of", {value}) : value);
}

Phrase CExpressions::extreme(Expr e) {
    const auto by_change = [](Expr a, Expr b) {
        const bool swaps = !a->type.is_float() && a->op == Op::Constant;
        return swaps ? std::pair(b, a) : std::pair(a, b);
    };
    const auto [first, second] = by_change(e->args[0], e->args[1]);
    if (e->op == Op::Max && first->op == Op::Min && second->op == Op::Constant) {
        const auto [value, high] = by_change(first->args[0], first->args[1]);
        if (high->op == Op::Constant) {
            return helper("clamp", {exact(value), exact(second), exact(high)});
        }
    }
    return helper(spelling(e->op), {exact(first), exact(second)});
}

Phrase CExpressions::magnitude(Expr e) {
    std::vector<Phrase> operands = all_exact(e->args);
    const Type type = e->args[0]->type;
    if (e->op == Op::AbsDiff && type.is_integer() && !is_narrow(type)) {
        return converted(e->type, helper("absd", operands));
    }
    if (e->op == Op::AbsDiff) {
        operands = {between(operands[0], "-", operands[1], Binding::Sum)};
    }
    if (type.is_float()) {
        return called(library_name(Op::Abs, type), operands);
    }
    const Phrase result = called(type.bits == 64 ? "llabs" : "abs", operands);
    return is_narrow(type) ? result : converted(e->type, result);
}

Phrase CExpressions::choice(Expr e) {
    const std::vector<Phrase> parts = all_exact(e->args);
    Phrase out{.binding = loosest};
    out.operand(parts[0], Binding::Or) << " ? ";
    return out.operand(parts[1], Binding::Or) << " : " << parts[2];
}

} // namespace lw::plain
